package dev.pgduel.cli.server;

import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.read.ValueRows;
import dev.pgduel.analysis.render.PlainText;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Sql;
import dev.pgduel.api.workload.BuiltInWorkload;
import dev.pgduel.api.workload.Generator;
import dev.pgduel.api.workload.ValueType;
import dev.pgduel.api.workload.WorkloadSpec;
import dev.pgduel.cli.scenario.WorkloadChoice;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A workload that the server has accepted, with the schema that it needs for as long as the run lasts. */
final class PreparedWorkload implements AutoCloseable {
    private static final String READ_ONLY_TRANSACTION = "25006";

    private final Database database;
    private final String schema = "pgduel_" + UUID.randomUUID().toString().substring(0, 8);
    private final Consumer<String> say;
    private final WorkloadSpec spec;
    private boolean madeSchema;

    PreparedWorkload(WorkloadChoice choice, Database database, boolean isPrivate, Consumer<String> say) {
        this.database = database;
        this.say = say;
        try (ServerSession session = ServerSession.open(database)) {
            spec = choice.sql() != null ? custom(choice, choice.sql(), session) : builtIn(choice, isPrivate, session);
        } catch (DatabaseException e) {
            close();
            String refusal = "The server refuses the workload: "
                    + PlainText.oneLine(String.valueOf(e.getMessage())).replaceFirst("\\s+Position: \\d+", "");
            throw new BadInputException(
                    refusal
                            + (e.reason().equals(READ_ONLY_TRANSACTION) && !choice.allowWrites()
                                    ? ". It writes, and would do so many thousands of times. Give --allow-writes if you mean that."
                                    : choice.sql() == null
                                            ? ". A built-in workload needs the right to create a schema."
                                            : isPrivate
                                                    ? ". The private server is empty: give --db for your own tables."
                                                    : ". Mend --sql."),
                    e);
        }
    }

    WorkloadSpec spec() {
        return spec;
    }

    private WorkloadSpec builtIn(WorkloadChoice choice, boolean isPrivate, ServerSession session) {
        if (!choice.builtIn().needsTable()) {
            return new WorkloadSpec.Named(choice.builtIn(), schema);
        }
        if (!isPrivate && !choice.allowWrites()) {
            throw new BadInputException(
                    "This workload needs a table on your server, in a schema of its own that is dropped at the end. Give --allow-writes to permit that.");
        }
        session.execute("create schema " + schema);
        madeSchema = true;
        if (!isPrivate) {
            say.accept("The workload's table is in the schema " + schema + ", which is dropped at the end.");
        }
        BuiltInWorkload.tableStatements(schema).forEach(session::execute);
        return new WorkloadSpec.Named(choice.builtIn(), schema);
    }

    private static WorkloadSpec custom(WorkloadChoice choice, Sql sql, ServerSession session) {
        List<ValueType> types = new ArrayList<>();
        for (String name : sql.parameters() == 0 ? List.<String>of() : Inspection.parameterTypes(session, sql)) {
            String placeholder = "$" + (types.size() + 1);
            types.add(ValueType.named(name)
                    .orElseThrow(() -> new BadInputException("The placeholder " + placeholder + " has the type " + name
                            + ", which the drivers do not bind alike. Send it as text: " + placeholder + "::text::"
                            + name)));
        }
        WorkloadSpec spec = new WorkloadSpec.Custom(sql.numbered(), generators(choice.params(), types), types);
        if (!choice.allowWrites()) {
            Inspection.tryReadOnly(
                    session, (Query.Statement) spec.build(0).calls(0).next());
        }
        return spec;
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
                List<@Nullable Object> tried = new ArrayList<>(
                        generator instanceof Generator.Integers range
                                ? List.of(range.least(), range.most())
                                : List.of());
                generator.addTo(tried, new SplittableRandom(0));
                for (Object value : tried) {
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

    @Override
    public void close() {
        if (madeSchema) {
            try (ServerSession session = ServerSession.open(database)) {
                session.execute("drop schema " + schema + " cascade");
            } catch (DatabaseException e) {
                say.accept("The workload's schema could not be dropped. If the server is yours, run: drop schema "
                        + schema + " cascade");
            }
        }
    }
}
