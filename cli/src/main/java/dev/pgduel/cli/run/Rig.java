package dev.pgduel.cli.run;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.analysis.run.Why;
import dev.pgduel.api.internal.catalog.Catalog;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.scenario.Scenario;
import dev.pgduel.cli.server.Server;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One way of putting load on contenders: through JMH, or through HTTP. It lasts for a whole run. */
public interface Rig extends AutoCloseable {
    /** What is known of a rig before it is set up. */
    interface Kind {
        String command();

        /** False for a command that only watches the contenders, and plays no round. */
        default boolean measures() {
            return true;
        }

        Scenario.Defaults defaults();

        /** How a JVM is warmed, and judged to be warm. */
        Warmup.Rules warmup();

        /** What a turn takes beyond its window. */
        Duration turnOverhead();

        Rig open(Context context) throws IOException;
    }

    /** What a rig works with. */
    record Context(Scenario scenario, Catalog catalog, RunFolder folder, Abort abort, Consumer<String> say) {
        /** What each contender runs on. */
        public Map<Contender, Libraries> libraries() {
            return scenario.contenders().stream()
                    .collect(toMap(contender -> contender, contender -> Libraries.of(contender, catalog)));
        }

        /** The connections that all those hold at once. */
        public int connections(Map<Contender, Libraries> libraries) {
            return libraries.values().stream()
                    .mapToInt(each -> each.connections(scenario.routes()))
                    .sum();
        }
    }

    /** The database, unless it is out of this run's sight. */
    Optional<Server> server();

    Libraries libraries(Contender contender);

    /** Measures whatever stands beside the contenders, once a round's JVMs have gone. */
    default List<Why.Reference> references(int round) throws IOException {
        return List.of();
    }

    /** Starts a contender's JVM for a round of so many turns, without waiting for it. */
    ContenderJvm start(Contender contender, int round, int turns) throws IOException;

    /** What the rig has noticed so far. */
    default List<Warning> warnings() {
        return List.of();
    }

    /** The last round is over, and all went well. */
    default void finish() throws IOException {}

    @Override
    void close();
}
