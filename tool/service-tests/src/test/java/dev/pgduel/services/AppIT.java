package dev.pgduel.services;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class AppIT {
    private static final String UNWARMED = " --max-warmup 0 --jvm-arg -XX:TieredStopAtLevel=1";

    @TempDir
    Path folder;

    @BeforeEach
    void packTheService() throws IOException {
        PlainService.pack(folder.resolve("plain.jar"));
    }

    @AfterEach
    void noProcessIsLeftBehind() {
        assertThat(ProcessHandle.allProcesses().filter(process -> folder.equals(workingFolder(process))))
                .isEmpty();
    }

    private static Path workingFolder(ProcessHandle process) {
        try {
            return Files.readSymbolicLink(Path.of("/proc/" + process.pid() + "/cwd"));
        } catch (IOException e) {
            return null;
        }
    }

    private String app(int status, String requests, String options) throws Exception {
        Files.writeString(folder.resolve("plain.http"), requests);
        return Distribution.run(folder, Map.of(), status, "app --requests plain.http " + options);
    }

    private JsonNode summary(String run) throws IOException {
        return new ObjectMapper().readTree(folder.resolve(run + "/summary.json").toFile());
    }

    @Test
    void aSpringBootJarRunsUnchangedAndWithAnotherReleaseOfItsDriver() throws Exception {
        Path shop = Path.of("../../examples/shop").toAbsolutePath();
        Distribution.run(
                folder,
                Map.of(),
                "app --quick --pool 3 --out run --scenario " + shop.resolve("scenario.yaml") + " --contender "
                        + shop.resolve("target/shop.jar") + ",driver=pgjdbc@42.7.3");
        assertThat(summary("run").get("cells")).hasSize(2).allSatisfy(cell -> {
            assertThat(cell.get("errors").asLong()).isZero();
            assertThat(cell.get("operations").findValuesAsText("name"))
                    .containsExactly("product", "history", "reorder");
        });
        assertThat(folder.resolve("run/manifest.json"))
                .content()
                .contains("\"postgresql-42.7.3\"", "spring.datasource.hikari.maximum-pool-size");
    }

    @Test
    void aPoolIsFoundInTheWarmJvmAndNoSecretIsStored() throws Exception {
        // 20 ms at 250 a second keep five connections busy, so three cannot serve them and sixteen hardly ever queue.
        String answer = app(
                0,
                "GET http://shop.invalid/hold\nAuthorization: Bearer hunter2hunter2",
                "--contender plain.jar --property api.token=hunter2hunter2 --rate 250 --p99 3s --pool 3,16 --turn 5s --turns 1 --out run"
                        + UNWARMED);
        JsonNode size = summary("run").at("/sizing/0");
        assertThat(size.at("/pools/0/verdict").asText()).isEqualTo("misses");
        assertThat(size.get("pool").asInt()).isEqualTo(16);
        assertThat(size.get("recommendedPool").asInt()).isEqualTo(32);
        assertThat(answer)
                .contains("maximumPoolSize=32", "The driver and its pool take")
                .doesNotContain("hunter2");
        try (Stream<Path> files = Files.walk(folder.resolve("run"))) {
            assertThat(files.filter(Files::isRegularFile))
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("hunter2"));
        }
        assertThat(Distribution.run(folder, Map.of(), 2, "app --resume run"))
                .contains("The secret in api.token was not stored");
    }

    @Test
    void aPoolThatCanDeadlockNeverMeetsTheTarget() throws Exception {
        app(
                0,
                "GET /two",
                "--contender plain.jar --rate 50 --threads 4 --p99 1s --pool 1,4,5 --turn 1s --turns 1 --rounds 1 --out run"
                        + UNWARMED);
        JsonNode pools = summary("run").at("/sizing/0/pools");
        assertThat(pools.findValuesAsText("pool")).containsExactly("4", "5");
        assertThat(pools.at("/0/why").asText()).contains("holds 2 connections at once", "any pool under 5");
        assertThat(pools.at("/1/why").asText()).doesNotContain("at once");
    }

    @Test
    void errorsAreCountedForEachRequestAndOtherStatusesGetNoVerdict() throws Exception {
        // A redirect that was followed would reach /write, which fails for want of its table.
        String answer = app(
                0,
                "GET /moved\n###\nGET /missing",
                "--contender a=plain.jar --contender b=plain.jar,moved=204 --rate 200 --turns 1 --rounds 1 --out run"
                        + UNWARMED);
        assertThat(answer.replaceAll("\\s+", " "))
                .contains("b answers GET /moved with the status 204 more often than a does");
        assertThat(summary("run").get("cells")).hasSize(3).allSatisfy(cell -> {
            assertThat(cell.at("/operations/0/errors").asLong()).isZero();
            assertThat(cell.at("/operations/1/calls").asLong()).isZero();
            assertThat(cell.at("/operations/1/errors").asLong()).isPositive();
        });
    }

    @Test
    void aServiceThatUsesAnotherDatabaseGetsNoRequestThatMayWrite() throws Exception {
        try (PrivateServer other = PrivateServer.start();
                ServerSession session = ServerSession.open(other.database())) {
            Database database = other.database();
            session.execute("create table note (n int)");
            String url = "jdbc:postgresql://" + database.address() + "/" + database.name() + "?user=" + database.user()
                    + "&password=" + database.password().reveal();
            String requests = "POST /write\n###\nGET /read";
            assertThat(app(2, requests, "--quick --contender plain.jar --property elsewhere=" + url))
                    .contains("has no connection to the database that pgduel gave it");
            assertThat(app(2, requests, "--quick --contender plain.jar --db " + url))
                    .contains("--allow-writes");
            assertThat(session.number("select count(*) from note")).isZero();

            app(0, requests, "--quick --rate 50 --contender plain.jar --allow-writes --db " + url);
            assertThat(session.number("select count(*) from note")).isPositive();
        }
    }

    @Test
    void aServiceThatDoesNotStartOrDiesIsReportedWithItsLog() throws Exception {
        assertThat(app(3, "GET /", "--quick --contender plain.jar,broken=true,api.token=hunter2"))
                .contains("crashed or was killed", "Cannot log in with ****")
                .doesNotContain("hunter2");
        assertThat(app(3, "GET /\n###\nPOST /die", "--quick --contender plain.jar"))
                .contains("crashed or was killed");
    }
}
