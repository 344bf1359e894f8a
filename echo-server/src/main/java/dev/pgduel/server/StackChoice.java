package dev.pgduel.server;

import java.util.Map;
import org.springframework.boot.EnvironmentPostProcessor;
import org.springframework.boot.SpringApplication;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.MapPropertySource;

/** Turns the contender's options into Spring's own properties, before Spring picks its web server. */
final class StackChoice implements EnvironmentPostProcessor {
    @Override
    public void postProcessEnvironment(ConfigurableEnvironment environment, SpringApplication application) {
        ServedContender contender = ServedContender.of(environment);
        environment
                .getPropertySources()
                .addLast(new MapPropertySource(
                        "pgduel-stack",
                        Map.of(
                                "spring.main.web-application-type",
                                contender.mvc() ? "servlet" : "reactive",
                                "spring.threads.virtual.enabled",
                                contender.mvc()
                                        && Boolean.parseBoolean(
                                                contender.options().get("virtualThreads")))));
    }
}
