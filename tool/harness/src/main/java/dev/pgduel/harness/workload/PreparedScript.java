package dev.pgduel.harness.workload;

import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A script made ready for one client, which all its calls share. */
final class PreparedScript {
    /** The least that a driver must be able to do for a transaction. */
    enum Shape {
        /** Its statements are known beforehand. */
        FIXED,
        /** A statement before the last one writes, so its row count is needed. */
        CHANGES_EARLY,
        /** It has options, branches, pauses or a pipeline, or uses its own replies. */
        STEPPED
    }

    /** A statement with its SQL parsed. */
    record Statement(Script.Send send, Sql sql, Script.Effect effect, boolean canBatch) {}

    final Script script;
    final Script.Step[] steps;
    final @Nullable Statement[] statements;
    final Shape[] shapes;

    /** The slots whose values reach the server, directly or through others. */
    final BitSet sent = new BitSet();

    final LongAdder calls = new LongAdder();
    final LongAdder unchanged = new LongAdder();
    final LongAdder notFound = new LongAdder();

    PreparedScript(Script script) {
        this.script = script;
        steps = script.steps().toArray(Script.Step[]::new);
        statements = new Statement[steps.length];
        shapes = new Shape[steps.length];
        Map<Script.Send, Statement> parsed = new HashMap<>();
        for (int i = 0; i < steps.length; i++) {
            if (steps[i] instanceof Script.Send send) {
                statements[i] = parsed.computeIfAbsent(send, absent -> {
                    Sql sql = Sql.parse(send.sql()).returningRows(send.returnsRows());
                    return new Statement(send, sql, send.effect(), sql.canBatch());
                });
            }
        }
        script.sends().forEach(send -> send.parameters().forEach(slot -> sent.set(slot.index())));
        for (int known = 0; known < sent.cardinality(); ) {
            known = sent.cardinality();
            for (Script.Step step : steps) {
                if (step instanceof Script.Assign assign && sent.get(assign.slot())) {
                    assign.expression().slots().forEach(sent::set);
                }
            }
        }
        Arrays.setAll(
                shapes,
                i -> steps[i] instanceof Script.Begin begin && begin.mode().equals(SteppedTransaction.Mode.DEFAULT)
                        ? shape(i + 1)
                        : Shape.STEPPED);
    }

    private Shape shape(int first) {
        Shape shape = Shape.FIXED;
        Statement previous = null;
        for (int i = first; i < steps.length; i++) {
            Statement statement = statements[i];
            if (statement != null) {
                if (!statement.send.columns().isEmpty()) {
                    return Shape.STEPPED;
                }
                if (previous != null && previous.effect == Script.Effect.CHANGES) {
                    shape = Shape.CHANGES_EARLY;
                }
                previous = statement;
            } else if (!(steps[i] instanceof Script.Assign || steps[i] instanceof Script.Generate)) {
                return previous != null && steps[i].equals(new Script.End(SteppedTransaction.End.COMMIT))
                        ? shape
                        : Shape.STEPPED;
            }
        }
        return Shape.STEPPED;
    }

    /** Changes each value of a file that is sent as it stands, given the slots that hold such values. */
    void convertFiles(Set<Integer> slots, UnaryOperator<Object> change) {
        IdentityHashMap<Script.Step, Script.Step> done = new IdentityHashMap<>();
        for (int i = 0; i < steps.length; i++) {
            if (steps[i] instanceof Script.Generate generate
                    && generate.generator() instanceof Generator.FileRows file) {
                steps[i] = done.computeIfAbsent(
                        generate,
                        absent -> new Script.Generate(
                                generate.slots(),
                                new Generator.FileRows(file.rows().stream()
                                        .map(row -> IntStream.range(0, row.size())
                                                .mapToObj(column -> row.get(column) != null
                                                                && slots.contains(generate.slots()
                                                                        .get(column))
                                                        ? change.apply(row.get(column))
                                                        : row.get(column))
                                                .toList())
                                        .toList())));
            }
        }
    }

    ScriptCounts counts() {
        long made = calls.sum();
        return new ScriptCounts(made, script.writes() ? made : 0, unchanged.sum(), notFound.sum());
    }
}
