package dev.pgduel.workload.script;

import static java.util.Objects.requireNonNull;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.testbed.ServerSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The variables of a mix. A constant or a column of a file gets a further slot for each type that it is sent as, which
 * holds the value converted, so that no call pays for reading it.
 */
final class Slots {
    private final List<String> names;
    private final List<@Nullable Object> initial = new ArrayList<>();
    private final Variables variables;
    private final Map<List<String>, Generator> generators = new LinkedHashMap<>();
    /** The values of each variable that comes from outside. For a generator they are examples. */
    private final Map<String, List<?>> given = new HashMap<>();
    /** The converted values, by their slot. */
    private final Map<Integer, List<?>> converted = new HashMap<>();

    private final Map<Integer, String> convertedFrom = new HashMap<>();

    Slots(List<String> mentioned, Variables variables, Sequences sequences) {
        this.names = new ArrayList<>();
        this.variables = variables;
        mentioned.forEach(this::of);
        variables.defines().forEach((name, value) -> given.put(name, List.of(value)));
        variables.params().forEach((columns, generator) -> {
            generators.put(columns, sequences.placed(generator, generators.size()));
            IntStream.range(0, columns.size()).forEach(i -> given.put(columns.get(i), generator.examples(i)));
        });
    }

    Map<String, List<?>> given() {
        return given;
    }

    String name(int slot) {
        return names.get(slot);
    }

    int of(String name) {
        if (!names.contains(name)) {
            names.add(name);
            String defined = variables.defines().get(name);
            // A number that prints as it was written is kept as one, which saves reading it in every call.
            initial.add(
                    defined != null && defined.matches("0|-?[1-9]\\d{0,17}")
                            ? (Object) Long.valueOf(defined)
                            : defined);
        }
        return names.indexOf(name);
    }

    /** The slot from which a variable is sent. It needs an open transaction, and throws {@link BadInputException} if a value from outside does not fit. */
    Script.Slot sentAs(String name, SqlType type, boolean isEverAssigned, ServerSession session) {
        boolean isText = variables.defines().containsKey(name)
                || generators.entrySet().stream()
                        .anyMatch(
                                each -> each.getKey().contains(name) && each.getValue() instanceof Generator.FileRows);
        if (isEverAssigned || !isText) {
            given.getOrDefault(name, List.of()).stream()
                    .filter(value -> !isEverAssigned)
                    .forEach(type::convert);
            return new Script.Slot(of(name), type);
        }
        int slot = of(name + "::" + type.name());
        List<?> values = converted.computeIfAbsent(
                slot, absent -> TextValues.converted(requireNonNull(given.get(name)), type, session));
        convertedFrom.put(slot, name);
        initial.set(slot, variables.defines().containsKey(name) ? values.get(0) : null);
        return new Script.Slot(slot, null);
    }

    /** The steps that fill these slots from {@code --param}. */
    List<Script.Step> generating(Set<Integer> read) {
        List<Script.Step> steps = new ArrayList<>();
        generators.forEach((columns, generator) -> {
            List<Integer> filled = read.stream()
                    .filter(slot -> columns.contains(convertedFrom.getOrDefault(slot, name(slot))))
                    .sorted()
                    .toList();
            if (!filled.isEmpty()) {
                steps.add(new Script.Generate(
                        filled,
                        generator instanceof Generator.FileRows file
                                ? rows(filled, file.rows().size())
                                : generator));
            }
        });
        return steps;
    }

    private Generator rows(List<Integer> slots, int count) {
        List<List<?>> columns = slots.stream()
                .<List<?>>map(slot -> converted.containsKey(slot) ? converted.get(slot) : given.get(name(slot)))
                .toList();
        return Generator.FileRows.ofColumns(columns, count);
    }

    List<@Nullable Object> initial() {
        return new ArrayList<>(initial);
    }
}
