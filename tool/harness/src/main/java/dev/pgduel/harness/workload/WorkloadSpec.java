package dev.pgduel.harness.workload;

import dev.pgduel.api.Sql;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** A workload as data, which can be sent to the JVM that runs it. */
public sealed interface WorkloadSpec extends Serializable {
    /** The workload itself. Two seeds give different values. */
    Workload build(long seed);

    /** How long its slowest call takes on an idle server, where that is far longer than its others. */
    Duration slowestCall();

    /** The names of the user's scripts, each of which gets figures of its own. */
    default List<String> scriptNames() {
        return scripts().stream()
                .map(Script::name)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    /** Its scripts, of which an echo has none. */
    default List<Script> scripts() {
        return List.of();
    }

    /** The echo, perhaps with a slow call now and then. */
    record Echoes(boolean someSlow) implements WorkloadSpec {
        @Override
        public Workload build(long seed) {
            return someSlow ? new MixedWorkload(seed) : new EchoWorkload();
        }

        @Override
        public Duration slowestCall() {
            return someSlow ? MixedWorkload.SLOW_CALL : Duration.ZERO;
        }
    }

    /** A weighted mix of scripts. */
    record Scripts(List<Script> scripts, Duration slowestCall) implements WorkloadSpec {
        public static Scripts of(Script script) {
            return new Scripts(List.of(script), Duration.ZERO);
        }

        /** One statement, whose placeholders the generators fill in order with one value each. */
        public static Scripts ofStatement(String sql, List<Generator> generators, List<ValueType> types) {
            List<Script.Step> steps = new ArrayList<>();
            generators.forEach(generator -> steps.add(new Script.Generate(List.of(steps.size() + 1), generator)));
            steps.add(new Script.Send(
                    sql,
                    Sql.parse(sql).returnsRows(),
                    IntStream.range(0, types.size())
                            .mapToObj(i -> new Script.Slot(i + 1, SqlType.of(types.get(i))))
                            .toList()));
            return of(new Script("", 1, steps, Collections.nCopies(steps.size(), null)));
        }

        @Override
        public Workload build(long seed) {
            return new ScriptMix(scripts, seed);
        }
    }
}
