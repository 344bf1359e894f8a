package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.TypeConversionException;

/** Reads options by the same rules, whether they come from the command line or from a scenario. */
public final class Parser {
    private Parser() {}

    public static CommandLine of(Class<?> command) {
        CommandLine parser = Converters.register(new CommandLine(command)).setExpandAtFiles(false);
        Stream.concat(Stream.of(parser), parser.getSubcommands().values().stream())
                .flatMap(each -> each.getCommandSpec().options().stream())
                .map(option -> option.auxiliaryTypes()[0])
                .filter(Class::isEnum)
                .forEach(type -> readByName(parser, type));
        return parser;
    }

    /** The constants of an enum, as users type them. */
    public static List<String> choices(Class<?> type) {
        return Arrays.stream(type.getEnumConstants())
                .map(constant -> constant.toString().toLowerCase(Locale.ROOT))
                .toList();
    }

    private static <T> void readByName(CommandLine parser, Class<T> type) {
        List<String> choices = choices(type);
        parser.registerConverter(type, text -> {
            int found = choices.indexOf(text.strip().toLowerCase(Locale.ROOT));
            if (found < 0) {
                throw new TypeConversionException(
                        BadInputException.unknown("choice", text, choices).getMessage());
            }
            return type.getEnumConstants()[found];
        });
    }
}
