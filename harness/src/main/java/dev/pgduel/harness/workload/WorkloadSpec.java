package dev.pgduel.harness.workload;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A workload as data, which can be sent to the JVM that runs it. */
public sealed interface WorkloadSpec extends Serializable {
    /** The workload itself. Two seeds give different values. */
    Workload build(long seed);

    /** The workload in words. */
    String describe();

    /** The same calls as a script for pgbench, where that can make them. */
    Optional<String> pgbenchScript();

    /** How long its slowest call takes on an idle server, where that is known to be long. */
    default Duration slowestCall() {
        return Duration.ZERO;
    }

    /** A built-in workload, with the schema that holds its table. */
    record Named(BuiltInWorkload workload, String schema) implements WorkloadSpec {
        @Override
        public Workload build(long seed) {
            return workload.build(schema, seed);
        }

        @Override
        public String describe() {
            return workload.describe();
        }

        @Override
        public Optional<String> pgbenchScript() {
            Query query = build(0).calls(0).next();
            Stream<Query.Statement> statements = query instanceof Query.Transaction several
                    ? several.statements().stream()
                    : Stream.of((Query.Statement) query);
            String body = statements
                    .map(statement -> statement.sql().numbered().replace("$1", ":p1") + ";\n")
                    .collect(joining());
            return workload == BuiltInWorkload.MIXED
                    ? Optional.empty()
                    : Optional.of("\\set p1 random(1, " + workload.highestKey() + ")\n"
                            + (query instanceof Query.Transaction ? "begin;\n" + body + "commit;\n" : body));
        }

        @Override
        public Duration slowestCall() {
            return workload == BuiltInWorkload.MIXED ? BuiltInWorkload.SLOW_CALL : Duration.ZERO;
        }
    }

    /** The user's own statement. Its generators fill its placeholders in order. */
    record Custom(String sql, List<Generator> generators, List<ValueType> types) implements WorkloadSpec {
        @Override
        public Workload build(long seed) {
            Sql statement = Sql.parse(sql);
            return lane -> new Workload.Calls() {
                private final SplittableRandom random = BuiltInWorkload.random(seed, lane);

                @Override
                public Query next() {
                    List<@Nullable Object> values = new ArrayList<>(types.size());
                    for (int i = 0; i < generators.size(); i++) {
                        generators.get(i).addTo(values, random);
                    }
                    for (int i = 0; i < values.size(); i++) {
                        values.set(i, types.get(i).convert(values.get(i)));
                    }
                    return new Query.Statement(statement, values);
                }

                /** What the reply should be is not known. The contenders' replies are compared before measuring. */
                @Override
                public boolean accepts(Rows rows) {
                    return true;
                }
            };
        }

        /** pgbench makes only numbers, and takes any colon before a name for a variable, even inside quotes. */
        @Override
        public Optional<String> pgbenchScript() {
            StringBuilder script = new StringBuilder();
            for (int i = 0; i < generators.size(); i++) {
                if (!(generators.get(i) instanceof Generator.Integers range)) {
                    return Optional.empty();
                }
                script.append("\\set p" + (i + 1) + " random(" + range.least() + ", " + range.most() + ")\n");
            }
            // A backslash would start one of pgbench's own commands, some of which run a shell.
            return sql.replace("::", "").matches("(?s).*([:\\\\]|\\$\\D).*")
                    ? Optional.empty()
                    : Optional.of(script + sql.replaceAll("\\$(\\d+)", ":p$1") + "\n;\n");
        }

        @Override
        public String describe() {
            return sql.strip();
        }
    }
}
