package dev.pgduel.server;

import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.stereotype.Component;

/** The server is up when an echo comes back. Spring calls this off the event loops. */
@Component
final class DatabaseHealth implements HealthIndicator {
    private final Backend backend;

    DatabaseHealth(Backend backend) {
        this.backend = backend;
    }

    @Override
    public Health health() {
        Answer answer = backend.probe().join();
        return answer.isEcho()
                ? Health.up().build()
                : Health.down().withDetail("cause", answer.text()).build();
    }
}
