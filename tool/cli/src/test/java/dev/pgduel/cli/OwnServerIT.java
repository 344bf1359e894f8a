package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import dev.pgduel.api.Password;
import dev.pgduel.api.Query;
import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.server.Postgres;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The user's own server, with TLS, a plain role, and PgBouncer before it. */
class OwnServerIT {
    private static final String PASSWORD = "hun:ter/2";
    private static final String THREE = "--contender pgjdbc --contender r2dbc --contender vertx --threads 4 --pool 2";

    private static PrivateServer postgres;
    private static ServerSession admin;

    @TempDir
    Path folder;

    @BeforeAll
    static void start() {
        postgres = PrivateServer.start();
        admin = ServerSession.open(postgres.database());
        Stream.of(
                        "create role app login password '" + PASSWORD + "' connection limit 40",
                        "create database shop owner app",
                        "create role nobody_much login password '" + PASSWORD + "' connection limit 5")
                .forEach(admin::execute);
        try (ServerSession shop =
                ServerSession.open(postgres.database().withName("shop").withLogin("app", new Password(PASSWORD)))) {
            shop.execute(
                    "create function hidden(k int) returns int language plpgsql as 'begin return k; end'; create view masked as select hidden(1);"
                            + " create schema sales; create table sales.orders as select n id, 'n' || n note, now()::timestamp made, '{}'::jsonb doc from generate_series(1, 9) n");
        }
    }

    @AfterAll
    static void stop() {
        admin.close();
        postgres.close();
    }

    private static String url(int port, String query) {
        return "postgres://app@127.0.0.1:" + port + "/shop" + query;
    }

    private static String url(String query) {
        return url(postgres.database().port(), query);
    }

    private InProcess run(int status, String line, String... more) throws Exception {
        String login = InProcess.url(postgres.database().withLogin("app", new Password(PASSWORD)))
                .replaceFirst(".*\\?", "");
        String withLogin = line.replaceFirst("--db \\S+\\?\\S*", "$0&" + login)
                .replaceFirst("--db [^?\\s]+(?=\\s|$)", "$0?" + login);
        InProcess run = InProcess.run(folder, status, withLogin, more);
        assertThat(FileUtils.listFiles(folder.toFile(), null, true))
                .filteredOn(file -> !file.getName().equals("users.txt"))
                .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("hun:ter", "hun%3Ater"));
        return run;
    }

    @Test
    void theUsersQueryRunsWithEveryKindOfParameterAndCannotWrite() throws Exception {
        Files.writeString(folder.resolve("values.csv"), "note;price\nn1;1.50\n;2\n");
        String sql =
                "select *, now(), 'infinity'::timestamp, doc ?& array['a'], doc ? 'a', doc ?? 'b', ?::uuid, ?::timestamptz, ?::text, ?::text, ?::numeric, 1 / (current_setting('transaction_read_only') = 'on')::int from orders where id = ?";
        assertThat(run(
                                0,
                                "explain " + THREE
                                        + " --param uuid --param timestamp --param text:5 --param csv:./values.csv --param int:1..9 --out ./run --db jdbc:"
                                        + url("?currentSchema=sales&prepareThreshold=0")
                                                .replace("postgres:", "postgresql:"),
                                "--sql",
                                sql)
                        .err())
                .contains(
                        "every contender gets the same rows, apart from 1 column",
                        "It only reads",
                        "Only the pgjdbc contenders get these settings");
        assertThat(folder.resolve("run/scenario.yaml"))
                .content()
                .contains("csv:" + folder.resolve("values.csv"), "pgjdbc,prepareThreshold=0");
        assertThat(run(2, "explain " + THREE + " --db " + url(""), "--sql", "delete from sales.orders")
                        .err())
                .contains("--allow-writes");
    }

    @Test
    void aColumnThatADriverCannotReadGetsOneMessageWithItsCast() throws Exception {
        assertThat(run(3, "explain " + THREE + " --db " + url(""), "--sql", "select 1234.5::money as price")
                        .err()
                        .lines())
                .hasSizeLessThan(6)
                .anyMatch(line -> line.matches("The run failed. (pgjdbc|r2dbc|vertx): .*select it as price::text."));
    }

    @Test
    void aBuiltInTableNeedsConsentAndIsDroppedAfterwards() throws Exception {
        assertThat(run(2, "explain --workload row " + THREE + " --db " + url(""))
                        .err())
                .contains("--allow-writes");
        String inline = url("").replace("app@", "app:hun%3Ater%2F2@");
        assertThat(run(0, "explain --workload transaction --allow-writes " + THREE + " --db " + inline)
                        .err())
                .contains("The password inside --db", "in the schema pgduel_");
        try (ServerSession shop = ServerSession.open(postgres.database().withName("shop"))) {
            assertThat(shop.number("select count(*) from pg_namespace where nspname like 'pgduel%'"))
                    .isZero();
        }
    }

    @Test
    void tooFewConnectionsOrAWrongPasswordAreRefusedBeforeAnyLoad() throws Exception {
        assertThat(run(2, "jmh --quick " + THREE + " --db " + url("").replace("app@", "nobody_much@"))
                        .err())
                .contains("needs 9 connections");
        assertThat(run(2, "jmh --quick --db " + url("").replace("app@", "pgduel@"))
                        .err())
                .contains("password authentication failed", "PGPASSWORD");
    }

    @Tag("slow")
    @Test
    void everySslModeMeansTheSameToEveryDriver() throws Exception {
        assumeTrue(Programs.onPath("openssl").isPresent(), "openssl is not on the PATH");
        for (String name : List.of("server", "other")) {
            admin.execute(
                    "copy (select 1 where false) to program 'openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost"
                            + " -keyout " + name + ".key -out " + name + ".crt 2>/dev/null && chmod 600 " + name
                            + ".key'");
            Files.writeString(
                    folder.resolve(name + ".crt"),
                    admin.query("select pg_read_file(?)", name + ".crt").get(0));
        }
        admin.execute("alter system set ssl = on");
        admin.execute("select pg_reload_conf()");
        String right = "&sslrootcert=" + folder.resolve("server.crt");
        String wrong = "&sslrootcert=" + folder.resolve("other.crt");
        Map<String, String> variables = Map.of("PGPASSWORD", PASSWORD, "HOME", folder.toString());
        await().ignoreExceptions()
                .untilAsserted(() -> ServerSession.open(Database.parse(url("?sslmode=require"), variables))
                        .close());
        Map<String, String> outcomes = Map.of(
                url("?sslmode=disable"),
                "false",
                url("?sslmode=allow"),
                "false",
                url("?sslmode=prefer"),
                "true",
                url("?sslmode=require"),
                "true",
                url("?sslmode=verify-ca" + right),
                "true",
                url("?sslmode=verify-ca" + wrong),
                "refused",
                url("?sslmode=verify-full" + right),
                "refused",
                url("?sslmode=verify-full" + right).replace("127.0.0.1", "localhost"),
                "true",
                url("?sslmode=verify-full" + wrong).replace("127.0.0.1", "localhost"),
                "refused");
        for (String name : List.of("pgjdbc", "r2dbc", "vertx")) {
            Driver driver =
                    new Catalog(Pgduel.HOME.resolve("drivers")).named(name).load();
            outcomes.forEach((url, expected) -> {
                String outcome;
                try (Client client = driver.open(
                        Inspection.settleTls(Database.parse(url, variables), Settings.EQUAL),
                        Options.defaults().withPool(1))) {
                    outcome = String.valueOf(
                            client.call(Query.Statement.of("select ssl from pg_stat_ssl where pid = pg_backend_pid()"))
                                    .get(0, 0));
                } catch (DatabaseException e) {
                    outcome = "refused";
                }
                assertThat(outcome).as(name + " at " + url).isEqualTo(expected);
            });
        }
        run(
                0,
                "explain " + THREE + " --db "
                        + url("?sslmode=verify-full" + right).replace("127.0.0.1", "localhost"));
        assertThat(run(2, "explain --db " + url("?ssl=true" + wrong)).err())
                .contains("Cannot connect", "where libpq does not", "sslmode=require");
        assertThat(run(0, "explain --contender own=vertx,sslMode=require --threads 2 --db " + url("?sslmode=disable"))
                        .out())
                .contains("The traffic of own is unknown");
        aSettledPreferIgnoresTheRootCertificateAndADelayKeepsTheServerName();
    }

    private void aSettledPreferIgnoresTheRootCertificateAndADelayKeepsTheServerName() throws Exception {
        Files.copy(
                folder.resolve("other.crt"),
                Files.createDirectory(folder.resolve(".postgresql")).resolve("root.crt"));
        Files.writeString(folder.resolve("hosts"), "127.0.0.1 db.test localhost\n");
        try (NameRouter router = new NameRouter("db.test", postgres.database().port())) {
            Map<String, String> variables = Map.of(
                    "PGPASSWORD",
                    PASSWORD,
                    "HOME",
                    folder.toString(),
                    "JAVA_OPTS",
                    Pgduel.SHORT_LIVED + " -Djdk.net.hosts.file=hosts");
            String quick = "jmh --quick --contender pgjdbc --threads 2 --pool 1 --format json --db ";

            assertThat(Pgduel.start(folder, variables, quick + url(""))
                            .endsWith(0)
                            .json()
                            .findValuesAsText("kind"))
                    .containsExactly("smoke-test");
            assertThat(Pgduel.start(
                                    folder,
                                    variables,
                                    quick + url(router.port(), "").replace("127.0.0.1", "db.test") + " --delay 1ms")
                            .endsWith(0)
                            .json()
                            .findValuesAsText("kind"))
                    .contains("proxy-tls");
        }
    }

    @Test
    @Tag("slow")
    void worksThroughPgbouncerInTransactionModeAndLeaksNothing() throws Exception {
        Optional<Path> program = Programs.onPath("pgbouncer")
                .or(() -> Optional.of(Path.of("/usr/sbin/pgbouncer")).filter(Files::isExecutable));
        assumeTrue(program.isPresent(), "pgbouncer is not installed");
        int port = Ports.free();
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxr-xr-x"));
        Files.writeString(folder.resolve("users.txt"), "\"app\" \"" + PASSWORD + "\"\n");
        Files.writeString(
                folder.resolve("pooler.ini"),
                String.join(
                        "\n",
                        "[databases]",
                        "shop = host=127.0.0.1 port=" + postgres.database().port(),
                        "sessions = dbname=shop pool_mode=session pool_size=4 host=127.0.0.1 port="
                                + postgres.database().port(),
                        "[pgbouncer]",
                        "listen_addr = 127.0.0.1",
                        "listen_port = " + port,
                        "unix_socket_dir =",
                        "auth_type = scram-sha-256",
                        "auth_file = users.txt",
                        "pool_mode = transaction",
                        "default_pool_size = 2",
                        "ignore_startup_parameters = extra_float_digits",
                        System.getProperty("user.name").equals("root") ? "user = nobody\n" : ""));
        Database pooler = Database.parse(url(port, ""), Map.of("PGPASSWORD", PASSWORD));
        Pgduel bouncer = new Pgduel(program.get(), folder, Map.of(), List.of("pooler.ini"));
        try {
            await().ignoreExceptions()
                    .untilAsserted(() -> ServerSession.open(pooler).close());
            JsonNode summary = run(
                            0,
                            "jmh --quick --format json --param int:1..9 " + THREE + " --db " + pooler.url(),
                            "--sql",
                            "select note from sales.orders where id = $1")
                    .json();
            assertThat(summary.get("cells"))
                    .hasSize(4)
                    .allMatch(cell ->
                            cell.get("calls").asLong() > 0 && cell.get("errors").asLong() == 0);
            assertThat(summary.get("explanations").findValues("parses").stream()
                            .map(parses -> parses.asDouble() >= 1)
                            .distinct())
                    .as("caches are on for all, or off for all")
                    .hasSize(1);
            assertThat(run(2, "explain " + THREE + " --db " + pooler.url(), "--sql", "delete from sales.orders")
                            .err())
                    .contains("--allow-writes");
            assertThat(run(2, "explain " + THREE + " --db " + pooler.url(), "--sql", "select * from masked")
                            .err())
                    .contains("may write through masked", "behind a pooler");
            try (Postgres sessions =
                    Postgres.open(new ServerChoice(pooler.withName("sessions"), null, null, null), Settings.EQUAL, 1)) {
                assertThat(sessions.access())
                        .extracting("pooled", "namedStatements")
                        .containsExactly(true, true);
            }
            // Two open transactions hold both of the pooler's connections.
            try (ServerSession one = ServerSession.open(pooler);
                    ServerSession two = ServerSession.open(pooler)) {
                for (ServerSession session : List.of(one, two)) {
                    session.execute("begin");
                    assertThat(session.setting("transaction_read_only")).isEqualTo("off");
                    assertThat(session.query(
                                    "select name from pg_prepared_statements where name not like 'PGBOUNCER%'"))
                            .isEmpty();
                    assertThat(session.query("select name from pg_settings where source = 'session'"))
                            .isSubsetOf("application_name", "DateStyle", "TimeZone", "client_encoding");
                }
            }
        } finally {
            bouncer.close();
        }
    }
}
