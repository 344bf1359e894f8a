package dev.pgduel.api.adapter;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/** Sets a user's options on a library's own configuration objects, through their setters or builder methods. */
public final class LibraryOptions {
    private static final Map<Class<?>, Function<String, Object>> READERS = Map.of(
            String.class,
            text -> text,
            int.class,
            Integer::valueOf,
            Integer.class,
            Integer::valueOf,
            long.class,
            Long::valueOf,
            Long.class,
            Long::valueOf,
            boolean.class,
            LibraryOptions::readBoolean,
            Boolean.class,
            LibraryOptions::readBoolean,
            Duration.class,
            Durations::parse);

    private final String driver;
    private final Map<String, String> left;
    private final Set<String> known = new TreeSet<>();

    public LibraryOptions(String driver, Options options) {
        this.driver = driver;
        this.left = new TreeMap<>(options.library());
    }

    /** Takes a switch that belongs to the adapter and not to the library. It is off unless given. */
    public boolean flag(String name) {
        known.add(name);
        String value = left.remove(name);
        try {
            return value != null && readBoolean(value);
        } catch (IllegalArgumentException e) {
            throw refused(name, String.valueOf(value), e);
        }
    }

    /** Takes a number that belongs to the adapter and not to the library. */
    public int count(String name, int otherwise) {
        known.add(name);
        String value = left.remove(name);
        if (value != null && !value.matches("[1-9]\\d{0,3}")) {
            throw refused(name, value, new IllegalArgumentException("Give a whole number from 1 to 9999."));
        }
        return value == null ? otherwise : Integer.parseInt(value);
    }

    /** Takes one of the library's options that the adapter must merge with its own value. It is empty unless given. */
    public String text(String name) {
        return left.keySet().stream()
                .filter(name::equalsIgnoreCase)
                .findFirst()
                .map(left::remove)
                .orElse("");
    }

    /** Sets each remaining option on the first target that has it, and refuses one that none has. */
    public void applyTo(Object... targets) {
        left.forEach((name, value) -> {
            for (Object target : targets) {
                Optional<Method> setter = setters(target)
                        .filter(method -> optionName(method).equalsIgnoreCase(name))
                        .findFirst();
                if (setter.isPresent()) {
                    set(target, setter.get(), value);
                    return;
                }
            }
            Arrays.stream(targets)
                    .flatMap(LibraryOptions::setters)
                    .map(LibraryOptions::optionName)
                    .forEach(known::add);
            throw BadInputException.unknown(driver + " option", name, known);
        });
    }

    private static Stream<Method> setters(Object target) {
        Class<?> type = target.getClass();
        return Arrays.stream(type.getMethods())
                .filter(method -> method.getParameterCount() == 1 && !Modifier.isStatic(method.getModifiers()))
                .filter(method -> method.getName().startsWith("set") || method.getReturnType() == type)
                .filter(method -> READERS.containsKey(parameter(method))
                        || parameter(method).isEnum())
                .sorted(Comparator.comparing(Method::toString));
    }

    private static Class<?> parameter(Method setter) {
        return setter.getParameterTypes()[0];
    }

    private static String optionName(Method setter) {
        String name = setter.getName().replaceFirst("^set(?=[A-Z])", "");
        return Character.toLowerCase(name.charAt(0)) + name.substring(1);
    }

    private void set(Object target, Method setter, String value) {
        try {
            Function<String, Object> reader = READERS.get(parameter(setter));
            setter.invoke(target, reader != null ? reader.apply(value) : readEnum(parameter(setter), value));
        } catch (ReflectiveOperationException | IllegalArgumentException e) {
            throw refused(optionName(setter), value, requireNonNullElse(e.getCause(), e));
        }
    }

    private BadInputException refused(String name, String value, Throwable cause) {
        String why = cause instanceof NumberFormatException ? "Give a whole number." : cause.getMessage();
        return new BadInputException(
                "The " + driver + " option " + name + " cannot be \"" + value + "\". " + why, cause);
    }

    private static Boolean readBoolean(String text) {
        if (!text.matches("(?i)true|false")) {
            throw new IllegalArgumentException("Give true or false.");
        }
        return Boolean.valueOf(text);
    }

    private static Object readEnum(Class<?> type, String text) {
        return Arrays.stream(type.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equalsIgnoreCase(text.replace('-', '_')))
                .findFirst()
                .orElseThrow(() ->
                        new IllegalArgumentException("Give one of " + Arrays.toString(type.getEnumConstants()) + "."));
    }
}
