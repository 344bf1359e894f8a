package dev.pgduel.runner.service;

import dev.pgduel.api.BadInputException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The properties by which the common frameworks size a pool. */
final class PoolProperties {
    /** Each property, by a class that only a service with that pool loads. The first that was loaded counts. */
    private static final List<Map.Entry<String, String>> BY_CLASS = List.of(
            Map.entry("io.r2dbc.pool.ConnectionPool", "spring.r2dbc.pool.max-size"),
            Map.entry("org.springframework.boot.jdbc.DataSourceBuilder", "spring.datasource.hikari.maximum-pool-size"),
            Map.entry("io.quarkus.agroal.runtime.DataSources", "quarkus.datasource.jdbc.max-size"),
            Map.entry("io.quarkus.reactive.pg.client.runtime.PgPoolRecorder", "quarkus.datasource.reactive.max-size"),
            Map.entry(
                    "io.micronaut.configuration.jdbc.hikari.DatasourceConfiguration",
                    "datasources.default.maximum-pool-size"));

    /** A pool whose minimum is above its maximum does not start. Like HikariCP, each is given a fixed size. */
    private static final List<String> MINIMUMS = List.of(
            "spring.r2dbc.pool.initial-size",
            "spring.r2dbc.pool.min-idle",
            "quarkus.datasource.jdbc.min-size",
            "quarkus.datasource.jdbc.initial-size");

    private PoolProperties() {}

    /** Returns the property that sizes the pool of a service that has loaded these classes. */
    static Optional<String> of(Set<String> loadedClasses) {
        return BY_CLASS.stream()
                .filter(known -> loadedClasses.contains(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The JVM arguments that give a pool its size in any of those frameworks. */
    static List<String> arguments(int size) {
        return Stream.concat(BY_CLASS.stream().map(Map.Entry::getValue), MINIMUMS.stream())
                .map(property -> "-D" + property + "=" + size)
                .toList();
    }

    /** Refuses a property of the user's that would contradict the size which the run gives the pool. */
    static void refuseIfSize(String property) {
        if (BY_CLASS.stream()
                .anyMatch(known -> ServiceSettings.loose(known.getValue()).equals(ServiceSettings.loose(property)))) {
            throw new BadInputException("The property " + property
                    + " sets the size of the pool, and so do --pool and --p99. Give one or the other.");
        }
    }
}
