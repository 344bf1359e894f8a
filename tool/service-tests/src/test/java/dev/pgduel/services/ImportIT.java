package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import com.example.shop.ShopTraffic;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class ImportIT {
    @TempDir
    Path folder;

    @Test
    void aRunOfTheImportedLogOfAJpaServiceHasNoErrorsAndTheServicesMixOfStatements() throws Exception {
        try (PrivateServer server = PrivateServer.start(
                        PostgresBinaries.find(null),
                        Map.of("synchronous_commit", "off", "shared_preload_libraries", "pg_stat_statements"));
                ServerSession session = ServerSession.open(server.database())) {
            Database database = server.database();
            session.execute(
                    Files.readString(Path.of("../../examples/shop/dump.sql")) + "create extension pg_stat_statements");
            ShopTraffic.main(
                    "jdbc:postgresql://" + database.address()
                            + "/postgres?options=-clog_min_duration_statement%3D0&user=" + database.user()
                            + "&password=" + database.password().reveal(),
                    "3000",
                    "1000");
            Map<String, Double> ofTheService = shares(session);
            String log = Files.readString(server.log());
            Files.writeString(folder.resolve("plain.log"), log);
            Files.writeString(folder.resolve("windows.log"), "\uFEFF" + log.replace("\n", "\r\n"));
            String dump = " --setup @"
                    + Path.of("../../examples/shop/dump.sql").toAbsolutePath().normalize();

            JsonNode imported = new ObjectMapper()
                    .readTree(Distribution.run(folder, Map.of(), "import plain.log --out shop --format json" + dump));
            Distribution.run(folder, Map.of(), "import windows.log --out again" + dump);
            JsonNode run = new ObjectMapper()
                    .readTree(
                            Distribution.run(
                                    folder,
                                    Map.of(),
                                    "jmh --scenario shop --rate 300 --rounds 1 --turns 4 --turn 1s --max-warmup 0 --out run --jvm-arg -XX:TieredStopAtLevel=1 --format json"));

            assertThat(imported.get("covered").asDouble()
                            / imported.get("transactions").asDouble())
                    .as(imported.toString())
                    .isGreaterThanOrEqualTo(0.99);
            assertThat(imported.get("scripts").size()).isBetween(9, 20);
            try (Stream<Path> files = Files.list(folder.resolve("shop"))) {
                assertThat(files)
                        .allSatisfy(file -> assertThat(folder.resolve("again").resolve(file.getFileName()))
                                .hasSameBinaryContentAs(file));
            }
            assertThat(run.get("cells"))
                    .hasSize(4)
                    .allMatch(cell -> cell.get("errors").asLong() == 0);
            assertThat(run.get("warnings").findValuesAsText("kind")).doesNotContain("errors");
            replayOn(session, database);
            Map<String, Double> ofTheRun = shares(session);
            assertThat(ofTheService)
                    .hasSizeGreaterThan(12)
                    .allSatisfy((statement, share) -> assertThat(ofTheRun.getOrDefault(statement, 0.0))
                            .as(statement)
                            .isPositive()
                            .isCloseTo(share, within(0.02)));
        }
    }

    /** An imported scenario writes only on a private server, whose counts end with it. So this runs a copy without the marks of an import. */
    private void replayOn(ServerSession session, Database database) throws Exception {
        try (Stream<Path> files = Files.list(folder.resolve("again"))) {
            for (Path file :
                    files.filter(each -> !each.toString().endsWith(".csv")).toList()) {
                Files.writeString(file, Files.readString(file).replaceAll("(?m)^(-- |imported:|setup:).*\n", ""));
            }
        }
        // Before its round, a run makes the same number of calls of every script, to watch them.
        CompletableFuture<Void> reset = CompletableFuture.runAsync(() -> {
            await().atMost(Duration.ofMinutes(3)).until(() -> Files.exists(folder.resolve("counted/raw/round-1")));
            session.execute("select pg_stat_statements_reset()");
        });
        Distribution.run(
                folder,
                Map.of("PGPASSWORD", database.password().reveal()),
                "jmh --scenario again --contender pgjdbc --rate 600 --rounds 1 --turns 4 --turn 2s --max-warmup 0 --out counted"
                        + " --jvm-arg -XX:TieredStopAtLevel=1 --allow-writes --db " + database.url());
        reset.join();
    }

    /** The server's own count of each statement on the shop's tables. Lists of every length count as one statement. */
    private static Map<String, Double> shares(ServerSession session) {
        return session.query("""
                select sum(calls) / sum(sum(calls)) over () || ' ' || regexp_replace(regexp_replace(lower(query), '( in \\(| = any\\().*', ' in'), '\\$\\d+|\\s', '', 'g')
                from pg_stat_statements where query ~ '^(select \\w+_0\\.|insert into \\w+ \\(\\w+,\\w|update )'
                group by regexp_replace(regexp_replace(lower(query), '( in \\(| = any\\().*', ' in'), '\\$\\d+|\\s', '', 'g')""").stream()
                .map(row -> row.split(" ", 2))
                .collect(Collectors.toMap(row -> row[1], row -> Double.valueOf(row[0])));
    }
}
