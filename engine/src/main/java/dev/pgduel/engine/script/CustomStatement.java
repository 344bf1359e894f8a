package dev.pgduel.engine.script;

import dev.pgduel.analysis.read.ValueRows;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fits the values of {@code --param} to the types that the server expects in the user's statement. */
public final class CustomStatement {
    private CustomStatement() {}

    public static WorkloadSpec.Scripts of(Sql sql, List<String> params, ServerSession session) {
        Hazards.of(sql.numbered(), false).ifPresent(why -> {
            throw new SqlSource("--sql", sql.numbered()).mistake(0, why);
        });
        List<ValueType> types = new ArrayList<>();
        for (String name : sql.parameters() == 0 ? List.<String>of() : Inspection.parameterTypes(session, sql)) {
            String placeholder = "$" + (types.size() + 1);
            types.add(ValueType.named(name)
                    .orElseThrow(() -> new BadInputException("The placeholder " + placeholder + " has the type " + name
                            + ", which the drivers do not bind alike. Send it as text: " + placeholder + "::text::"
                            + name)));
        }
        return WorkloadSpec.Scripts.ofStatement(sql.numbered(), generators(params, types), types);
    }

    /** Each generator fills one placeholder, and a file all those that are left over. */
    private static List<Generator> generators(List<String> params, List<ValueType> types) {
        long files = params.stream().filter(param -> param.startsWith("csv:")).count();
        int fileColumns = types.size() - params.size() + 1;
        if (files > 1 || (files == 0 ? fileColumns != 1 : fileColumns < 1)) {
            throw new BadInputException("The statement has " + Numbers.count(types.size(), "placeholder")
                    + ", and there are " + params.size() + " --param. Give one for each, from " + Generator.FORMS
                    + ". One file may fill several.");
        }
        List<Generator> generators = new ArrayList<>();
        int at = 0;
        for (String param : params) {
            boolean file = param.startsWith("csv:");
            Generator generator = file
                    ? fileRows(Path.of(param.substring("csv:".length())), types.subList(at, at + fileColumns))
                    : Generator.parse(param);
            if (!file) {
                for (Object value : generator.examples(0)) {
                    types.get(at).convert(value);
                }
            }
            generators.add(generator);
            at += file ? fileColumns : 1;
        }
        return generators;
    }

    private static Generator fileRows(Path file, List<ValueType> types) {
        List<List<@Nullable Object>> rows = new ArrayList<>();
        for (ValueRows.Row row : ValueRows.read(file, types.size())) {
            List<@Nullable Object> values = new ArrayList<>();
            try {
                IntStream.range(0, types.size())
                        .forEach(column -> values.add(
                                types.get(column).convert(row.values().get(column))));
            } catch (BadInputException e) {
                throw new BadInputException(file + ", line " + row.line() + ": " + e.getMessage(), e);
            }
            rows.add(values);
        }
        return new Generator.FileRows(rows);
    }
}
