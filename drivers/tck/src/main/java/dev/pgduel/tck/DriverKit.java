package dev.pgduel.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Options;
import dev.pgduel.api.Password;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.catalog.Catalog;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PostgresDownload;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.proxy.WireProxy;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** What every driver must do, against a real server with password logins. Extend it once for each contender. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(KnownFailures.class)
public abstract class DriverKit {
    private static final String BACKENDS =
            " from pg_stat_activity where backend_type = 'client backend' and pid <> pg_backend_pid()";
    private static final Duration SHORT_DEADLINE = Duration.ofSeconds(2);

    private PrivateServer server;
    private ServerSession admin;

    protected DriverKit() {}

    protected abstract Driver driver();

    protected Options options() {
        return Options.defaults();
    }

    /** The pool size that the library ships with. */
    protected abstract int shippedPool();

    /** Matches the threads that the library shares across a JVM, which one client may not end. */
    protected String sharedThreads() {
        return "";
    }

    /** The release of PostgreSQL to test against, for a library that cannot use a current one. */
    protected Optional<String> serverRelease() {
        return Optional.empty();
    }

    /** The tests that the library itself cannot pass, by method name, each with the text that its failure holds. */
    protected Map<String, String> knownFailures() {
        return Map.of();
    }

    @BeforeAll
    final void startServer() {
        server = PrivateServer.start(
                serverRelease().map(PostgresDownload::fetch).orElseGet(() -> PostgresBinaries.find(null)), Map.of());
        admin = ServerSession.open(server.database());
    }

    @AfterAll
    final void stopServer() {
        admin.close();
        server.close();
    }

    @Test
    final void isFoundByName() {
        assertThat(Driver.named(driver().name())).isInstanceOf(driver().getClass());
    }

    @Test
    final void echoesAnyText() {
        assertThat(admin.query("select rolpassword from pg_authid where rolname = user")
                        .get(0))
                .startsWith(admin.number("show server_version_num") < 140_000 ? "md5" : "SCRAM");
        try (Client client = open()) {
            for (String value : List.of(" ", "žluťoučký 東京 🐘", "it's \"q\"; -- $1 ? \\ %s\n", "é1".repeat(350_000))) {
                assertThat(echo(client, value)).isEqualTo(value);
            }
        }
    }

    @Test
    final void echoesTheEmptyString() {
        try (Client client = open()) {
            assertThat(client.call(Echo.query("")).get(0, 0)).isEqualTo("");
            assertThat(echo(client, "")).isEqualTo("");
        }
    }

    @Test
    final void refusesNulAndLoneSurrogates() {
        try (Client client = open()) {
            Map.of("a\0b", "NUL", "a\uD83Db", "lone surrogate", "a\uDC18", "lone surrogate")
                    .forEach((value, cause) -> assertThatThrownBy(() -> echo(client, value))
                            .cause()
                            .isInstanceOf(BadInputException.class)
                            .hasMessageContaining(cause + " at index 1"));
            assertThat(echo(client, "after")).isEqualTo("after");
        }
    }

    @Test
    final void neverCrossesRepliesAt256InFlight() {
        try (Client client = open()) {
            List<Integer> right = inParallel(256, caller -> (int) IntStream.range(0, 20)
                    .mapToObj(call -> caller + "/" + call)
                    .filter(value -> echo(client, value).equals(value))
                    .count());
            assertThat(right).hasSize(256).containsOnly(20);
        }
    }

    @Test
    final void decodesEveryColumnOfEveryRow() {
        try (Client client = open()) {
            Rows rows = client.call(Query.Statement.of(
                    "select n, $2::text || n, null::text, $1::int8 from generate_series(1, $1::int8::int) n",
                    2L,
                    "row "));
            assertThat(rows).isEqualTo(new Rows(2, Arrays.asList(1, "row 1", null, 2L, 2, "row 2", null, 2L)));
            assertThat(client.call(Query.Statement.of("select 1 where false"))).isEqualTo(new Rows(0, List.of()));
            assertThat(client.call(Query.Statement.of("select ?::int is null", (Object) null))
                            .get(0, 0))
                    .isEqualTo(true);
        }
    }

    @Test
    final void commitsATransactionWholeOrNotAtAll() {
        admin.query("create table entries (id int primary key)");
        String insert = "insert into entries values (?)";
        try (Client client = driver().open(server.database(), options().withPool(1))) {
            Rows last = client.call(new Query.Transaction(List.of(
                    Query.Statement.of(insert, 1),
                    Query.Statement.of(insert, 2),
                    Query.Statement.of("select count(*) from entries"))));
            assertThat(last.get(0, 0)).isEqualTo(2L);
            assertThatThrownBy(() -> client.call(new Query.Transaction(
                            List.of(Query.Statement.of(insert, 3), Query.Statement.of(insert, 1)))))
                    .hasFieldOrPropertyWithValue("reason", "23505");
            assertThat(client.call(Query.Statement.of(insert, 4)).count()).isEqualTo(1);
        }
        assertThat(admin.query("select id from entries order by 1")).containsExactly("1", "2", "4");
    }

    @Test
    final void countsTheRowsOfABatch() {
        admin.query("create table pairs (id int, name text)");
        try (Client client = open()) {
            Rows rows = client.call(new Query.Batch(
                    Sql.parse("insert into pairs values ($1, $2)"),
                    IntStream.rangeClosed(1, 300)
                            .mapToObj(id -> List.of(id, "n" + id))
                            .toList()));
            assertThat(rows.count()).isEqualTo(300);
        }
        assertThat(admin.number("select sum(id) from pairs where name = 'n' || id"))
                .isEqualTo(45_150);
    }

    @Test
    final void commitsABatchAsOneTransaction() {
        admin.query("create table lines (id int primary key)");
        IntFunction<Query> endingWith = last -> new Query.Batch(
                Sql.parse("insert into lines values ($1)"),
                IntStream.concat(IntStream.range(1, 600), IntStream.of(last))
                        .mapToObj(List::of)
                        .toList());
        try (Client client = driver().open(server.database(), options().withPool(1))) {
            assertThatThrownBy(() -> client.call(endingWith.apply(1))).hasFieldOrPropertyWithValue("reason", "23505");
            assertThat(admin.number("select count(*) from lines")).isZero();
            client.call(endingWith.apply(600));
        }
        assertThat(admin.query("select count(*) from lines group by xmin::text"))
                .containsExactly("600");
    }

    @Test
    final void writesNothingOnReadOnlyConnections() {
        admin.query("create table guarded (id int)");
        Query.Statement insert = Query.Statement.of("insert into guarded values ($1)", 1);
        try (Client client =
                driver().open(server.database().readOnly(), options().withPool(1))) {
            for (Query query : List.of(
                    insert,
                    new Query.Transaction(List.of(Query.Statement.of("select 1"), insert)),
                    new Query.Batch(insert.sql(), List.of(List.of(1), List.of(2))),
                    insert)) {
                assertThatThrownBy(() -> client.call(query)).hasFieldOrPropertyWithValue("reason", "25006");
            }
        }
        assertThat(admin.number("select count(*) from guarded")).isZero();
    }

    @Test
    final void takesTheSessionsTimeZoneOrElseTheJvmsAndNeverTheServers() {
        admin.execute("create database zoned");
        admin.execute("alter database zoned set timezone = 'Pacific/Chatham'");
        Database zoned = server.database().withName("zoned");
        Map.of(zoned, zoned.timeZone(), zoned.withSession(Database.TIME_ZONE, "Asia/Kathmandu"), "Asia/Kathmandu")
                .forEach((database, zone) -> {
                    try (Client client = driver().open(database, options().withPool(1))) {
                        assertThat(client.call(Query.Statement.of("select current_setting('TimeZone')"))
                                        .get(0, 0))
                                .as("its time zone")
                                .isEqualTo(zone);
                    }
                });
    }

    @Test
    final void givesEveryConnectionTheSessionSettings() {
        try (Client client = driver().open(server.database().withSession("search_path", "sales, public"), options())) {
            assertThat(client.call(Query.Statement.of("select current_setting('search_path')"))
                            .get(0, 0))
                    .isEqualTo("sales, public");
        }
    }

    @Test
    final void cachesStatementsUnderEqualSettings() {
        try (Client client = driver().open(server.database(), options().withPool(1))) {
            assertThat(client.call(Query.Statement.of(
                                    "select count(*) from pg_prepared_statements where statement = $1",
                                    Echo.SQL.numbered()))
                            .get(0, 0))
                    .isEqualTo(1L);
        }
    }

    @Test
    final void keepsTheEqualPoolAndCacheUnderTunedSettings() {
        try (Client equal = open();
                Client tuned = driver().open(
                                server.database(),
                                new Options(
                                        Settings.TUNED,
                                        null,
                                        options().deadline(),
                                        options().library(),
                                        true))) {
            assertThat(echo(tuned, "tuned")).isEqualTo("tuned");
            assertThat(tuned.setup().pool()).isEqualTo(equal.setup().pool());
            Stream.of("tls", "statement cache")
                    .forEach(name -> assertThat(tuned.setup().details().get(name))
                            .isEqualTo(equal.setup().details().get(name)));
        }
    }

    @Test
    final void sizesItsPoolBySettingsAndOptions() {
        Options shipped = new Options(
                Settings.SHIPPED, null, options().deadline(), options().library(), true);
        Map.of(options(), 10, shipped, shippedPool(), options().with(poolOption(), "12"), 12)
                .forEach((given, pool) -> {
                    try (Client client = driver().open(server.database(), given)) {
                        assertThat(client.setup().pool()).isEqualTo(pool);
                    }
                });
        awaitNoBackends();
        try (Client client = driver().open(server.database(), options().withPool(3))) {
            // A pool may log in behind the calls, and on a busy machine one burst ends before it is full.
            await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
                inParallel(30, caller -> client.call(Query.Statement.of("select 1 from pg_sleep(0.02)")));
                assertThat(admin.number("select count(*)" + BACKENDS))
                        .isBetween(client.setup().pipelined() ? 1L : 3L, 3L);
            });
        }
    }

    @Test
    final void refusesAnUnknownOptionOrABadValueByName() {
        assertThatThrownBy(() -> driver().open(server.database(), options().with(poolOption() + "e", "3")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll("\"" + poolOption() + "e\"", "Did you mean \"" + poolOption() + "\"");
        assertThatThrownBy(() -> driver().open(server.database(), options().with(poolOption(), "many")))
                .isInstanceOf(BadInputException.class)
                .hasMessageContainingAll(poolOption(), "many");
    }

    @Test
    final void reportsAWrongLoginOnOpening() {
        Database right = server.database();
        Map.of(
                        right.withLogin(right.user(), new Password("wrong-secret")), "password authentication failed",
                        right.withName("nowhere"), "no database \"nowhere\"",
                        right.withAddress(right.host(), Ports.free()), "Cannot connect to")
                .forEach((database, cause) -> {
                    Throwable failure = catchThrowable(() -> driver().open(database, options()));
                    assertThat(failure).isInstanceOf(DatabaseException.class).hasMessageContaining(cause);
                    StringWriter trace = new StringWriter();
                    failure.printStackTrace(new PrintWriter(trace));
                    assertThat(trace.toString())
                            .doesNotContain(database.password().reveal());
                });
    }

    @Test
    final void failsTheCallOfAKilledBackendAndRecovers() {
        try (Client client = open()) {
            CompletableFuture<Rows> sleeping = CompletableFuture.supplyAsync(
                    () -> client.call(Query.Statement.of("select 1 from pg_sleep(?)", 60.0)));
            await().until(() -> admin.number("select count(*)" + BACKENDS + " and wait_event = 'PgSleep'") == 1);
            admin.query("select pg_terminate_backend(pid)" + BACKENDS);
            assertThat(catchThrowable(sleeping::join))
                    .cause()
                    .isInstanceOf(DatabaseException.class)
                    .extracting("reason")
                    .isNotEqualTo(DatabaseException.DEADLINE);
            await().atMost(Duration.ofSeconds(30))
                    .ignoreExceptions()
                    .until(() -> echo(client, "again").equals("again"));
        }
    }

    @Tag("slow")
    @Test
    final void endsCallsAndCloseByADeadlineWhenTheServerStalls() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (WireProxy proxy = new WireProxy(server.database())) {
            Client client =
                    driver().open(proxy.database(), options().withPool(2).withDeadline(SHORT_DEADLINE.multipliedBy(2)));
            proxy.stall();
            assertThat(inParallel(6, caller -> catchThrowable(() -> client.call(Query.Statement.of("select 1")))))
                    .extracting("reason")
                    .containsOnly(DatabaseException.DEADLINE);
            CompletableFuture<Throwable> waiting =
                    CompletableFuture.supplyAsync(() -> catchThrowable(() -> echo(client, "x")));
            assertThat(CompletableFuture.runAsync(client::close, task -> new Thread(task).start()))
                    .succeedsWithin(Duration.ofSeconds(15));
            assertThat(waiting.join()).hasCauseInstanceOf(DatabaseException.class);
            assertThatThrownBy(() -> driver().open(proxy.database(), options().withDeadline(SHORT_DEADLINE)))
                    .isInstanceOf(DatabaseException.class);
            awaitNoThreadsBut(before);
        }
    }

    @Test
    final void leavesNoThreadOrConnectionBehind() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        Client client = open();
        inParallel(20, caller -> echo(client, "x"));
        client.close();
        client.close();
        assertThatThrownBy(() -> echo(client, "late")).hasCauseInstanceOf(DatabaseException.class);
        awaitNoBackends();
        awaitNoThreadsBut(before);
    }

    /** The option that driver.properties names, by which pgduel counts a contender's connections. */
    private static String poolOption() {
        return new Catalog(Path.of("src/main")).all().get(0).poolOption();
    }

    /** The kit's server, for a driver's own tests. */
    protected final Database database() {
        return server.database();
    }

    /** Checks stepped transactions, for a driver that can run one. */
    protected final void assertSteppedTransactions() {
        try (Client client = driver().open(server.database(), options().withPool(1));
                Client guarded =
                        driver().open(server.database().readOnly(), options().withPool(1))) {
            StepChecks.options(client, false);
            StepChecks.options(guarded, true);
            StepChecks.steps(client, admin);
            StepChecks.replies(client, admin);
        }
    }

    /** Checks the round trip of every {@code Value} and of the rarer Java types, for a driver that binds them. */
    protected final void assertEveryType() {
        try (Client client = driver().open(server.database(), options().withPool(1))) {
            TypeChecks.roundTrip(client, admin);
        }
    }

    /** Checks a bare loop: it echoes, and refuses anything else. */
    protected final void assertBareLoop() {
        try (Client bare = driver().open(server.database(), options().with("bare", "true"))) {
            assertThat(inParallel(8, caller -> echo(bare, "v" + caller)))
                    .containsExactly("v0", "v1", "v2", "v3", "v4", "v5", "v6", "v7");
            assertThatThrownBy(() -> bare.call(Query.Statement.of("select 1"))).hasMessageContaining("only echoes");
        }
    }

    private void awaitNoBackends() {
        await().untilAsserted(() ->
                assertThat(admin.number("select count(*)" + BACKENDS)).isZero());
    }

    private void awaitNoThreadsBut(Set<Thread> before) {
        await().atMost(Duration.ofSeconds(20))
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .filteredOn(thread -> !before.contains(thread))
                        .extracting(Thread::getName)
                        .allMatch(name -> name.matches(
                                "awaitility.*|Cleaner-\\d+|CompletableFutureDelayScheduler|pgduel-proxy.*|ForkJoinPool.*|"
                                        + sharedThreads())));
    }

    private Client open() {
        return driver().open(server.database(), options());
    }

    private static String echo(Client client, String value) {
        return client.echo(value).toCompletableFuture().join();
    }

    private static <T> List<T> inParallel(int callers, IntFunction<T> work) {
        List<CompletableFuture<T>> results = IntStream.range(0, callers)
                .mapToObj(caller ->
                        CompletableFuture.supplyAsync(() -> work.apply(caller), task -> new Thread(task).start()))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }
}
