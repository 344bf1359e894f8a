package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.Ports;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.hc.core5.net.PercentCodec;

/**
 * The port that a service is to listen on and the database that it is to use, in the forms that services read.
 *
 * @param application the name that its connections are to give the server
 * @param jdbcParameters those of its own JDBC URL, each after an ampersand
 * @param ownPorts more variables, which move the other ports that it opens to free ones
 */
record ServiceAddresses(
        int port, Database database, String application, String jdbcParameters, Map<String, String> ownPorts) {
    /** Takes the settings that the service would otherwise run with. */
    static ServiceAddresses of(int port, Database database, String application, JarSettings own) {
        String second = Integer.toString(Ports.free());
        Map<String, String> ports =
                new HashMap<>(Map.of("QUARKUS_MANAGEMENT_PORT", second, "QUARKUS_MANAGEMENT_HOST", "127.0.0.1"));
        // Without a port of their own, these endpoints stay on the service's.
        if (own.has("management.server.port") || own.has("management.server.address")) {
            ports.putAll(Map.of("MANAGEMENT_SERVER_PORT", second, "MANAGEMENT_SERVER_ADDRESS", "127.0.0.1"));
        }
        if (own.has("endpoints.all.port")) {
            ports.put("ENDPOINTS_ALL_PORT", second);
        }
        return new ServiceAddresses(port, database, application, own.jdbcParameters(), ports);
    }

    /** The values that a property can ask for as {@code {{name}}}. Each URL holds the login, so it works by itself. */
    Map<String, String> placeholders() {
        return Map.of(
                "jdbcUrl", jdbcUrlWithLogin(),
                "r2dbcUrl", r2dbcUrl(encode(database.user()) + ":" + encode(password()) + "@"),
                "dbHost", database.host(),
                "dbPort", Integer.toString(database.port()),
                "dbName", database.name(),
                "dbUser", database.user(),
                "dbPassword", password(),
                "port", Integer.toString(port));
    }

    /** The environment variables of plain services, Spring Boot, Quarkus and Micronaut. */
    Map<String, String> variables() {
        Map<String, String> variables = new TreeMap<>();
        Map.ofEntries(
                        Map.entry(
                                "PORT SERVER_PORT MANAGEMENT_SERVER_PORT QUARKUS_HTTP_PORT MICRONAUT_SERVER_PORT",
                                Integer.toString(port)),
                        Map.entry("SERVER_ADDRESS QUARKUS_HTTP_HOST MICRONAUT_SERVER_HOST", "127.0.0.1"),
                        Map.entry(
                                "SPRING_DATASOURCE_URL SPRING_DATASOURCE_HIKARI_JDBCURL SPRING_FLYWAY_URL SPRING_LIQUIBASE_URL"
                                        + " QUARKUS_DATASOURCE_JDBC_URL DATASOURCES_DEFAULT_URL",
                                jdbcUrl()),
                        Map.entry("JDBC_DATABASE_URL", jdbcUrlWithLogin()),
                        Map.entry("SPRING_R2DBC_URL R2DBC_DATASOURCES_DEFAULT_URL", r2dbcUrl("")),
                        Map.entry(
                                "QUARKUS_DATASOURCE_REACTIVE_URL",
                                url("", "application_name", "sslmode", "sslrootcert", database.sessionOptions())),
                        Map.entry("PGHOST", database.host()),
                        Map.entry("PGPORT", Integer.toString(database.port())),
                        Map.entry("PGDATABASE", database.name()),
                        Map.entry(
                                "PGUSER SPRING_DATASOURCE_USERNAME SPRING_R2DBC_USERNAME SPRING_FLYWAY_USER SPRING_LIQUIBASE_USER"
                                        + " QUARKUS_DATASOURCE_USERNAME DATASOURCES_DEFAULT_USERNAME R2DBC_DATASOURCES_DEFAULT_USERNAME",
                                database.user()),
                        Map.entry(
                                "PGPASSWORD SPRING_DATASOURCE_PASSWORD SPRING_R2DBC_PASSWORD SPRING_FLYWAY_PASSWORD SPRING_LIQUIBASE_PASSWORD"
                                        + " QUARKUS_DATASOURCE_PASSWORD DATASOURCES_DEFAULT_PASSWORD R2DBC_DATASOURCES_DEFAULT_PASSWORD",
                                password()))
                .forEach((names, value) -> Stream.of(names.split(" ")).forEach(name -> variables.put(name, value)));
        variables.putAll(ownPorts);
        return variables;
    }

    private String password() {
        return database.password().reveal();
    }

    private String jdbcUrl() {
        return "jdbc:" + url("", "ApplicationName", "sslmode", "sslrootcert", database.sessionOptions())
                + jdbcParameters;
    }

    private String jdbcUrlWithLogin() {
        return jdbcUrl() + "&user=" + encode(database.user()) + "&password=" + encode(password());
    }

    private String r2dbcUrl(String login) {
        // R2DBC has a form of its own for the session's settings.
        String settings =
                database.session().entrySet().stream().map(Object::toString).collect(joining(";"));
        return "r2dbc:" + url(login, "applicationName", "sslMode", "sslRootCert", settings);
    }

    /** Each driver spells the names of these three parameters in its own way. */
    private String url(String login, String applicationName, String sslMode, String rootCertificate, String settings) {
        return "postgresql://" + login + database.address() + "/" + encode(database.name())
                + "?" + applicationName + "=" + application
                + (database.sslMode() == null ? "" : "&" + sslMode + "=" + database.sslMode())
                + (database.rootCertificate() == null
                        ? ""
                        : "&" + rootCertificate + "="
                                + encode(database.rootCertificate().toString()))
                + (settings.isEmpty() ? "" : "&options=" + encode(settings));
    }

    private static String encode(String part) {
        return PercentCodec.encode(part, UTF_8);
    }
}
