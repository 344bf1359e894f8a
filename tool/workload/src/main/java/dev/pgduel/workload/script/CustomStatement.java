package dev.pgduel.workload.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.results.input.ValueRows;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Fits the values of {@code --param} to the types that the server expects in the user's statement. */
public final class CustomStatement {
    private CustomStatement() {}

    public static Script of(Sql sql, List<String> params, ServerSession session, Sequences sequences) {
        Hazards.of(sql.numbered(), false).ifPresent(why -> {
            throw new SqlSource("--sql", sql.numbered()).mistake(0, why);
        });
        int fileColumns = fileColumns(params, sql.parameters());
        List<@Nullable Object> examples = new ArrayList<>();
        params.forEach(param -> examples.addAll(
                isFile(param)
                        ? Collections.nCopies(fileColumns, null)
                        : Generator.parse(param).examples(0).subList(0, 1)));
        Typing.Typed typed = session.inTransaction(() -> Typing.of(sql.numbered(), examples, session));
        List<SqlType> types = typed.parameters(session.zone());

        List<Script.Step> steps = new ArrayList<>();
        List<Script.Slot> slots = new ArrayList<>();
        for (String param : params) {
            int at = slots.size();
            if (isFile(param)) {
                List<Integer> filled =
                        IntStream.rangeClosed(at + 1, at + fileColumns).boxed().toList();
                steps.add(new Script.Generate(
                        filled,
                        fileRows(
                                Path.of(param.substring("csv:".length())),
                                types.subList(at, at + fileColumns),
                                session)));
                filled.forEach(slot -> slots.add(new Script.Slot(slot, null)));
            } else {
                Generator generator = Generator.parse(param);
                generator.examples(0).forEach(types.get(at)::convert);
                steps.add(new Script.Generate(List.of(at + 1), sequences.placed(generator, steps.size())));
                slots.add(new Script.Slot(at + 1, types.get(at)));
            }
        }
        steps.add(new Script.Send(typed.sql(), typed.description().returnsRows(), slots));
        return new Script("", 1, steps, Collections.nCopies(slots.size() + 1, null));
    }

    private static boolean isFile(String param) {
        return param.startsWith("csv:");
    }

    /** Each generator fills one placeholder, and a file all those that are left over. */
    private static int fileColumns(List<String> params, int placeholders) {
        long files = params.stream().filter(CustomStatement::isFile).count();
        int left = placeholders - params.size() + 1;
        if (files > 1 || (files == 0 ? left != 1 : left < 1)) {
            throw new BadInputException("The statement has " + Numbers.count(placeholders, "placeholder")
                    + ", and there are " + params.size() + " --param. Give one for each, from " + Generator.FORMS
                    + ". One file may fill several.");
        }
        return left;
    }

    private static Generator fileRows(Path file, List<SqlType> types, ServerSession session) {
        List<ValueRows.Row> rows = ValueRows.read(file, types.size());
        List<List<?>> columns = new ArrayList<>();
        for (SqlType type : types) {
            List<?> texts =
                    rows.stream().map(row -> row.values().get(columns.size())).toList();
            try {
                columns.add(session.inTransaction(() -> TextValues.converted(texts, type, session)));
            } catch (TextValues.Misfit e) {
                throw new BadInputException(file + ", line " + rows.get(e.index).line() + ": " + e.getMessage(), e);
            }
        }
        return Generator.FileRows.ofColumns(columns, rows.size());
    }
}
