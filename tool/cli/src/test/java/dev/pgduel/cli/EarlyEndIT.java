package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** However a run ends, its finished turns stay readable and its processes go. */
class EarlyEndIT {
    @TempDir
    Path folder;

    private Pgduel run;
    private List<ProcessHandle> family;

    @BeforeEach
    void startAndAwaitTurns() throws IOException {
        // Its server lies in a folder of its own, where no other test's server clears it. Root's server is another
        // user.
        Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx--x--x"));
        run = Pgduel.start(
                folder,
                Map.of("JAVA_OPTS", Pgduel.SHORT_LIVED + " -Djava.io.tmpdir=" + folder),
                "jmh --contender pgjdbc --threads 2 --pool 2 --quick --turn 400ms --turns 500 --out run");
        Path turns = folder.resolve("run/turns.jsonl");
        await().atMost(Duration.ofMinutes(2))
                .until(() -> Files.exists(turns) && Files.readAllLines(turns).size() > 2);
        family = run.process.descendants().toList();
    }

    @AfterEach
    void checkWhatIsLeft() throws Exception {
        run.close();
        await().untilAsserted(() -> assertThat(family).noneMatch(EarlyEndIT::runs));
        JsonNode report =
                InProcess.run(0, "report --format json", folder.resolve("run")).json();
        assertThat(report.at("/cells/0/calls").asLong()).isPositive();
        assertThat(report.at("/warnings/0/kind").asText()).isEqualTo("incomplete");
    }

    @Test
    @Tag("slow")
    void anInterrupt() throws Exception {
        run.process.destroy();
        endsSoonSaying("interrupted");
    }

    @Test
    @Tag("slow")
    void aCrashedFork() throws Exception {
        member("ForkedMain").destroyForcibly();
        endsSoonSaying("crashed or was killed");
    }

    @Tag("slow")
    @Test
    void aFrozenFork() throws Exception {
        Programs.run(List.of("sh", "-c", "kill -STOP " + member("ForkedMain").pid()))
                .orThrow("kill failed");

        assertThat(run.endsWith(3).err()).contains("is frozen: it showed no sign of life for 8s");
    }

    @Test
    @Tag("slow")
    void aLostServer() throws Exception {
        Programs.kill(member("pgduel-server-"));
        endsSoonSaying("server was lost");
    }

    @Test
    @Tag("slow")
    void aSigkillLeavesOnlyTheServerWhichTheNextRunClears() {
        ProcessHandle server = member("pgduel-server-");
        run.process.destroyForcibly();
        await().until(() -> family.stream()
                .noneMatch(process -> Programs.commandLine(process).contains("benchmarks.jar")));
        assertThat(runs(server)).isTrue();
        PrivateServer.start(PostgresBinaries.find(null), Map.of(), folder).close();
        assertThat(runs(server)).isFalse();
    }

    private void endsSoonSaying(String cause) throws Exception {
        assertThat(run.process.waitFor(15, TimeUnit.SECONDS)).isTrue();
        assertThat(run.endsWith(3).err()).contains(cause);
    }

    private ProcessHandle member(String word) {
        return family.stream()
                .filter(process -> Programs.commandLine(process).contains(word))
                .findFirst()
                .orElseThrow();
    }

    /** A dead process that nothing has reaped still counts as alive, but has no command line. */
    private static boolean runs(ProcessHandle process) {
        return process.isAlive() && !Programs.commandLine(process).isEmpty();
    }
}
