package dev.pgduel.jmh;

import dev.pgduel.api.Client;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Times pgduel's own work for one statement of a script that draws and binds four variables, with no server. */
@State(Scope.Thread)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
public class ScriptBenchmark {
    private final Client.Blocking client =
            (Client.Blocking) NoopClients.named("noop-blocking").orElseThrow();
    private final Workload.Calls calls = WorkloadSpec.Scripts.ofStatement(
                    "insert into history values ($1, $2, $3, $4)",
                    Collections.nCopies(4, new Generator.Integers(1, 100_000)),
                    Collections.nCopies(4, ValueType.INTEGER))
            .build(1)
            .calls(0);

    @Benchmark
    public Rows statement() {
        return calls.call(client);
    }
}
