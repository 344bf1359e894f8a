package dev.pgduel.cli;

import static dev.pgduel.cli.Pgduel.UNWARMED;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.store.StoredRun;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class AppIT extends ServiceFixture {
    @Test
    @Tag("slow")
    void aPoolIsFoundInTheWarmJvmAndNoSecretIsStored() throws Exception {
        // 20 ms at 250 a second keep five connections busy, so three cannot serve them and sixteen hardly ever queue.
        Pgduel run = app(
                0,
                "GET http://shop.invalid/hold\nAuthorization: Bearer hunter2hunter2",
                "--contender plain.jar --property api.token=hunter2hunter2 --rate 250 --p99 150ms --pool 3,16 --threads 100 --turn 5s --turns 1 --rounds 3 --out run"
                        + UNWARMED);
        JsonNode size = summary().at("/sizing/0");
        assertThat(size.at("/pools/0/verdict").asText()).isEqualTo("misses");
        assertThat(size.get("delayMicros").asInt()).isEqualTo(1_000);
        assertThat(size.get("heldConnections").asDouble()).isBetween(5.0, 8.0);
        assertThat(size.get("pool").asInt()).isBetween(6, 15);
        boolean smallerMisses = size.get("pools")
                .valueStream()
                .anyMatch(each -> each.get("pool").asInt() == size.get("pool").asInt() - 1
                        && each.get("verdict").asText().equals("misses"));
        assertThat(size.has("recommendedPool")).isEqualTo(smallerMisses);
        assertThat(summary().get("cells").findValuesAsText("contender")).containsOnly("plain");
        assertThat(run.out()).contains("The driver and its pool take");
        assertThat(run.out() + run.err() + stored()).doesNotContain("hunter2");
        assertThat(Pgduel.run(folder, 2, "app --resume run").err()).contains("The secret in api.token was not stored");
    }

    @Test
    @Tag("slow")
    void aPoolThatCanDeadlockNeverMeetsTheTarget() throws Exception {
        // Beside a quick request, a late wake-up of the load generator would be most of the p99, and nothing would be
        // sized.
        Pgduel run = app(
                0,
                "GET /two-slowly",
                "--contender plain.jar --rate 10 --threads 4 --p99 1s --pool 1,4,5 --turn 1s --turns 1 --rounds 1 --out run"
                        + UNWARMED);
        JsonNode pools = summary().at("/sizing/0/pools");
        assertThat(pools.findValuesAsText("pool")).as(run.out()).containsExactly("4", "5");
        assertThat(pools.at("/0/why").asText()).contains("holds 2 connections at once", "any pool under 5");
        assertThat(pools.at("/1/why").asText()).doesNotContain("at once");
    }

    @Test
    @Tag("slow")
    void errorsAreCountedForEachRequestAndOtherStatusesGetNoVerdict() throws Exception {
        // A redirect that was followed would reach /write, which fails for want of its table.
        Pgduel run = app(
                0,
                "### moved\nPOST /moved\n###\nGET /missing",
                "--contender a=plain.jar --contender b=plain.jar,moved=204 --jvm-arg b=-XX:+UseSerialGC --rate 200 --turns 1 --rounds 1 --out run"
                        + UNWARMED);
        assertThat(oneLine(run.out())).contains("b answers moved with the status 204 more often than a does");
        assertThat(StoredRun.read(folder.resolve("run")).manifest().jvm().arguments())
                .contains("-Xmx1g")
                .doesNotContain("-Xmx256m", "-XX:+UseG1GC");
        assertThat(summary().get("cells")).hasSize(3).allSatisfy(cell -> {
            assertThat(cell.at("/operations/0/errors").asLong()).isZero();
            assertThat(cell.at("/operations/1/calls").asLong()).isZero();
            assertThat(cell.at("/operations/1/errors").asLong()).isPositive();
        });
    }
}
