package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hc.core5.net.PercentCodec;

/** The variables and properties by which services learn their port, their database and the size of their pool. */
final class Environment {
    /** The property that sizes a pool, by a class that only a service with that pool loads. The first that was loaded counts. */
    private static final List<Map.Entry<String, String>> POOL_PROPERTIES = List.of(
            Map.entry("io.r2dbc.pool.ConnectionPool", "spring.r2dbc.pool.max-size"),
            Map.entry("org.springframework.boot.jdbc.DataSourceBuilder", "spring.datasource.hikari.maximum-pool-size"),
            Map.entry("io.quarkus.agroal.runtime.DataSources", "quarkus.datasource.jdbc.max-size"),
            Map.entry("io.quarkus.reactive.pg.client.runtime.PgPoolRecorder", "quarkus.datasource.reactive.max-size"),
            Map.entry(
                    "io.micronaut.configuration.jdbc.hikari.DatasourceConfiguration",
                    "datasources.default.maximum-pool-size"));

    /** Inherited variables that could lead a service to another database. */
    private static final String MISLEADING =
            "(?i)PG.*|.*(DATASOURCE|DATABASE|R2DBC|FLYWAY|LIQUIBASE).*|SPRING_APPLICATION_JSON";

    /** Properties that would overrule those variables. */
    private static final String TAKEN = "(?i)((micronaut\\.|management\\.)?server|quarkus\\.http)\\.(port|address|host)"
            + "|.*(datasource|r2dbc|flyway|liquibase).*(url|user|username|password)|spring\\.application\\.json";

    private Environment() {}

    static void set(Map<String, String> variables, int port, Database database, String application) {
        variables.keySet().removeIf(name -> name.matches(MISLEADING));
        String place = "postgresql://" + database.address() + "/" + encode(database.name());
        String jdbc = "jdbc:" + place + query(database, "ApplicationName=" + application, "sslmode", "sslrootcert")
                + options(database.sessionOptions());
        // R2DBC has a form of its own for the session's settings.
        String r2dbcOptions = options(
                database.session().entrySet().stream().map(Object::toString).collect(joining(";")));
        Map.of(
                        "PORT SERVER_PORT MANAGEMENT_SERVER_PORT QUARKUS_HTTP_PORT MICRONAUT_SERVER_PORT",
                        Integer.toString(port),
                        "SERVER_ADDRESS QUARKUS_HTTP_HOST MICRONAUT_SERVER_HOST",
                        "127.0.0.1",
                        "SPRING_DATASOURCE_URL SPRING_DATASOURCE_HIKARI_JDBCURL SPRING_FLYWAY_URL SPRING_LIQUIBASE_URL QUARKUS_DATASOURCE_JDBC_URL DATASOURCES_DEFAULT_URL",
                        jdbc,
                        // A service with no framework may read nothing but this URL.
                        "JDBC_DATABASE_URL",
                        jdbc + "&user=" + encode(database.user()) + "&password="
                                + encode(database.password().reveal()),
                        "SPRING_R2DBC_URL",
                        "r2dbc:" + place + query(database, "applicationName=" + application, "sslMode", "sslRootCert")
                                + r2dbcOptions,
                        "QUARKUS_DATASOURCE_REACTIVE_URL",
                        place
                                + query(database, "application_name=" + application, "sslmode", "sslrootcert")
                                + options(database.sessionOptions()),
                        "PGUSER SPRING_DATASOURCE_USERNAME SPRING_R2DBC_USERNAME SPRING_FLYWAY_USER SPRING_LIQUIBASE_USER QUARKUS_DATASOURCE_USERNAME DATASOURCES_DEFAULT_USERNAME",
                        database.user(),
                        "PGPASSWORD SPRING_DATASOURCE_PASSWORD SPRING_R2DBC_PASSWORD SPRING_FLYWAY_PASSWORD SPRING_LIQUIBASE_PASSWORD QUARKUS_DATASOURCE_PASSWORD DATASOURCES_DEFAULT_PASSWORD",
                        database.password().reveal())
                .forEach((names, value) -> Stream.of(names.split(" ")).forEach(name -> variables.put(name, value)));
    }

    private static String query(Database database, String application, String sslMode, String rootCertificate) {
        return "?" + application
                + (database.sslMode() == null ? "" : "&" + sslMode + "=" + database.sslMode())
                + (database.rootCertificate() == null
                        ? ""
                        : "&" + rootCertificate + "="
                                + encode(database.rootCertificate().toString()));
    }

    private static String options(String settings) {
        return settings.isEmpty() ? "" : "&options=" + encode(settings);
    }

    private static String encode(String part) {
        return PercentCodec.encode(part, UTF_8);
    }

    /** Returns the property that sizes the pool of a service that has loaded these classes. */
    static Optional<String> poolProperty(Set<String> loadedClasses) {
        return POOL_PROPERTIES.stream()
                .filter(known -> loadedClasses.contains(known.getKey()))
                .map(Map.Entry::getValue)
                .findFirst();
    }

    /** The arguments that give a pool its size in any of those frameworks. */
    static List<String> pool(int size) {
        return Stream.concat(
                        POOL_PROPERTIES.stream().map(Map.Entry::getValue), Stream.of("spring.r2dbc.pool.initial-size"))
                .map(property -> "-D" + property + "=" + size)
                .toList();
    }

    /** Refuses a property that says what pgduel must say. */
    static void check(String property, boolean setsPool) {
        if (property.matches(TAKEN)) {
            throw new BadInputException("pgduel gives the service its port and its database. Leave out the property "
                    + property + ", and name a database of your own with --db.");
        }
        if (setsPool
                && POOL_PROPERTIES.stream()
                        .anyMatch(known -> loose(known.getValue()).equals(loose(property)))) {
            throw new BadInputException("The property " + property
                    + " sets the size of the pool, and so do --pool and --p99. Give one or the other.");
        }
    }

    private static String loose(String property) {
        return property.toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
    }
}
