package dev.pgduel.runner.service;

import dev.pgduel.api.BadInputException;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a service running with the pool that the run asks for.
 *
 * <p>HikariCP takes a new size through JMX, so its JVM stays warm. Any other pool takes its size from a property, and
 * needs a new JVM on a fresh database. So {@link #service} may return another one after each {@link #resize}, and must not be kept. A service
 * may ignore the property, which is why {@link #check} asks the server how many connections it really holds.
 */
final class PoolControl implements AutoCloseable {
    private static final int SECONDS_TO_SHRINK = 3;

    /** Starts the service with a pool of this size, or with its own. */
    interface Starter {
        RunningService start(@Nullable Integer pool) throws IOException;
    }

    private final String label;
    private final Starter starter;

    private final Abort abort;
    private RunningService service;
    private @Nullable Integer size;

    PoolControl(String label, @Nullable Integer size, Starter starter, Abort abort) throws IOException {
        this.label = label;
        this.size = size;
        this.starter = starter;

        this.abort = abort;
        service = starter.start(size);
    }

    RunningService service() {
        return service;
    }

    /** The property that sizes its pool, if its framework is known. */
    Optional<String> property() throws IOException {
        return PoolProperties.of(service.process().loadedClasses().keySet());
    }

    boolean isHikari() {
        return service.management().hasOneHikari();
    }

    void resize(int wanted) throws IOException {
        boolean same = Objects.equals(size, wanted);
        size = wanted;
        if (service.management().resizeHikari(wanted)) {
            return;
        }
        if (property().isEmpty()) {
            throw new BadInputException(
                    "pgduel cannot set the size of the pool of " + label
                            + ", which is neither one HikariCP nor Spring's or Quarkus's. Leave out --pool and --p99, and compare sizes as contenders with a property of your own.");
        }
        if (!same) {
            service.close();
            service = starter.start(wanted);
        }
    }

    /** Ends the run if the service holds more connections than it was given. */
    void check() {
        Integer most = size;
        for (int second = 0; most != null && service.database().connections() > most; second++) {
            if (second == SECONDS_TO_SHRINK) {
                throw new RunException(
                        "The service " + label + " was given a pool of " + most + ", but holds "
                                + service.database().connections()
                                + " connections, so its figures would not be those of that pool. Leave out --pool and --p99, and compare sizes as contenders with a property of your own.");
            }
            abort.sleep(Duration.ofSeconds(1));
        }
    }

    @Override
    public void close() {
        service.close();
    }
}
