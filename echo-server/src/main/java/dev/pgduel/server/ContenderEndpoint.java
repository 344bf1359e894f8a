package dev.pgduel.server;

import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.meter.ReplyCounts;
import dev.pgduel.harness.meter.ServerState;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.stereotype.Component;

/** {@code /actuator/contender}: what this process serves, and what it has used so far. */
@Component
@Endpoint(id = "contender")
final class ContenderEndpoint {
    private final Backend backend;
    private final JvmMeter meter = new JvmMeter();

    ContenderEndpoint(Backend backend) {
        this.backend = backend;
    }

    @ReadOperation
    ServerState state() {
        return new ServerState(
                backend.contender().name(),
                backend.contender().stack(),
                backend.setup(),
                meter.read(),
                meter.peakThreads(),
                backend.refusals(),
                backend.scripts());
    }

    /** {@code /actuator/contender/{sinceMillis}}, as {@link ReplyCounts#since} gives it. */
    @ReadOperation
    long[] replies(@Selector long sinceMillis) {
        return backend.replies().since(sinceMillis);
    }
}
