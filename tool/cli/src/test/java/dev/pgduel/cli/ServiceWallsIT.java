package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A service reaches only what it was given, and nothing that it prints is stored. */
class ServiceWallsIT extends ServiceFixture {
    private static final String QUICK = "--quick --rate 20 --contender plain.jar --out run";
    private static final String NOTES = "create table note (n int)";

    private static Database withNotes() {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute(NOTES);
        }
        return database;
    }

    private static long notes(Database database) {
        try (ServerSession session = ServerSession.open(database)) {
            return session.number("select count(*) from note");
        }
    }

    private static String jdbc(Database database) {
        return "jdbc:postgresql://" + database.address() + "/" + database.name() + "?user=" + database.user()
                + "&password=" + database.password().reveal();
    }

    private static String ownSettings(Database other) {
        return " --property app.datasource.replica.url=" + jdbc(other) + " --property app.r2dbc.url=r2dbc:postgresql://"
                + other.user() + ":" + other.password().reveal() + "@" + other.address() + "/" + other.name();
    }

    @Test
    void neitherASecondDatabaseNorAQueueIsReached() throws Exception {
        neitherIsReachedOn(System.getProperty("java.home"));
    }

    @Test
    @Tag("slow")
    void neitherIsReachedOnASecondJdk() throws Exception {
        assumeTrue(System.getenv("PGDUEL_TEST_JDK") != null, "PGDUEL_TEST_JDK does not name a second JDK");
        neitherIsReachedOn(System.getenv("PGDUEL_TEST_JDK"));
    }

    private void neitherIsReachedOn(String jdk) throws Exception {
        Database other = withNotes();
        try (ServerSocketChannel queue =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            int port = queue.socket().getLocalPort();
            queue.configureBlocking(false);

            Pgduel run = app(
                    0,
                    "# @weight 50\nGET /\n###\nPOST /second\n###\nPOST /reactive\n###\nPOST /queue",
                    QUICK + ownSettings(other) + " --property queue=" + port,
                    "--jdk",
                    jdk);

            assertThat(notes(other)).isZero();
            assertThat(queue.accept()).isNull();
            assertThat(oneLine(run.out()))
                    .containsOnlyOnce("give --allow-host " + other.address() + ",localhost:" + port);
            assertThat(run.err()).doesNotContain("may call");
        }
    }

    @Test
    @Tag("slow")
    void aPlaceholderNamesThePrivateDatabaseAndAnAllowedHostIsReached() throws Exception {
        Database allowed = withNotes();
        Pgduel run = app(
                0,
                "GET /\n###\nPOST /second\n###\nPOST /reactive",
                QUICK + " --property app.r2dbc.url={{r2dbcUrl}} --property app.password={{dbPassword}}"
                        + " --property app.datasource.replica.url=" + jdbc(allowed) + " --allow-host "
                        + allowed.address(),
                "--setup",
                NOTES);

        assertThat(errors()).containsExactly(0L, 0L, 0L);
        assertThat(notes(allowed)).isPositive();
        assertThat(run.out()).doesNotContain("refused");
        assertThat(folder.resolve("run/scenario.yaml")).content().contains("{{dbPassword}}", allowed.address());
    }

    @Test
    @Tag("slow")
    void onTheUsersServerOnlyTheGivenDatabaseIsReached() throws Exception {
        Database given = withNotes();
        Database neighbour = withNotes();
        String requests = "# @weight 50\nPOST /write\n###\nGET /\n###\nPOST /second\n###\nPOST /reactive";
        String options = QUICK + ownSettings(neighbour) + " --db " + InProcess.url(given);

        assertThat(app(2, requests, options).err()).contains("--allow-writes");
        assertThat(notes(given)).isZero();
        app(0, requests, options + " --allow-writes");

        assertThat(notes(given)).isPositive();
        assertThat(notes(neighbour)).isZero();
    }

    @Test
    @Tag("slow")
    void aServiceThatIgnoresItsDatabaseGetsNoLoadAndTheAddressIsNamed() throws Exception {
        Database other = withNotes();

        Pgduel run = app(2, "POST /write\n###\nGET /read", QUICK + " --property elsewhere=" + jdbc(other));

        assertThat(run.err())
                .contains("has no connection to the database that pgduel gave it", "{{jdbcUrl}}", other.address());
        assertThat(notes(other)).isZero();
    }

    @Test
    @Tag("slow")
    void aPortThatAnotherProcessHoldsGetsNoRequest() throws Exception {
        Database other = withNotes();

        Pgduel run = app(3, "GET /\n###\nPOST /second", QUICK + ownSettings(other) + " --property relaunches=true");

        assertThat(oneLine(run.err())).contains("its port is held by a child process");
        assertThat(notes(other)).isZero();
    }

    @Test
    @Tag("slow")
    void theUsersVariablesReachTheServiceAndOnlyItsPortAndDatabaseAreReplaced() throws Exception {
        variables.putAll(Map.of(
                "SPRING_FLYWAY_ENABLED", "false",
                "APP_DATASOURCE_REPLICA_URL", "jdbc:postgresql://replica.invalid/shop",
                "SPRING_DATASOURCE_URL", "jdbc:postgresql://primary.invalid/shop",
                "SPRING_APPLICATION_JSON", "{\"mail\":{\"on\":false},\"server\":{\"address\":\"0.0.0.0\"}}"));

        Pgduel run = app(3, "GET /", QUICK, "--property", "needs=" + String.join(" ", variables.keySet()));

        assertThat(run.err())
                .contains(
                        "SPRING_FLYWAY_ENABLED is false",
                        "APP_DATASOURCE_REPLICA_URL is jdbc:postgresql://replica.invalid/shop",
                        "SPRING_DATASOURCE_URL is jdbc:postgresql://127.0.0.1:",
                        "SPRING_APPLICATION_JSON is {\"mail\":{\"on\":false},\"server\":{\"address\":\"127.0.0.1\"}}",
                        "in place of your SPRING_DATASOURCE_URL and server.address");
    }

    @Test
    @Tag("slow")
    void theLogOfAServiceThatDiesIsOnTheScreenOnlyAndMasked() throws Exception {
        variables.put("SHOP_ID", "a b/c");

        Pgduel run = app(
                3,
                "GET /hooks/tokeninpath\n###\nPOST /die?shop={{$processEnv SHOP_ID}}",
                QUICK + " --property hook=https://tokenaslogin@errors.invalid/1");

        assertThat(run.err()).contains("crashed or was killed, with the exit status 1", "Serving /die?shop=****");
        assertThat(stored())
                .contains("crashed or was killed")
                .doesNotContain("Serving", "tokeninpath", "a%20b", "tokenaslogin");
    }

    @Test
    void aSecretPropertyIsMaskedInTheLogOfAServiceThatDoesNotStart() throws Exception {
        assertThat(app(3, "GET /", QUICK + " --property broken=true --property api.token=hunter2")
                        .err())
                .contains("crashed or was killed", "Cannot log in with ****")
                .doesNotContain("hunter2");
    }

    @Test
    void aMistypedPlaceholderIsRefused() throws Exception {
        assertThat(app(2, "GET /", QUICK + " --property app.url={{jdbcURL}}").err())
                .contains("{{jdbcURL}}", "{{jdbcUrl}}");
    }

    @Test
    @Tag("slow")
    void onlyTheirOwnerCanReadTheServicesArgumentsAndLog() throws Exception {
        Path temporary = Files.createDirectory(folder.resolve("tmp"));
        variables.put("JAVA_OPTS", Pgduel.SHORT_LIVED + " -Djava.io.tmpdir=" + temporary);
        String options = QUICK + " --property stripe.secret=hunter2 --allow-writes --db " + InProcess.url(withNotes());
        try (Pgduel run = start("GET /", options)) {
            Path log = await().atMost(Duration.ofMinutes(1))
                    .ignoreExceptions()
                    .until(() -> find(temporary, "service.log"), Optional::isPresent)
                    .orElseThrow();

            assertThat(log.resolveSibling("arguments")).content().contains("hunter2");
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log.getParent())))
                    .as(run.err())
                    .isEqualTo("rwx------");
        }
    }

    private static Optional<Path> find(Path root, String name) throws IOException {
        try (Stream<Path> files = Files.walk(root)) {
            return files.filter(file -> file.endsWith(name)).findFirst();
        }
    }
}
