package dev.pgduel.runner.scenario;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Database;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Warning;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.testbed.TestbedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PlacementsTest {
    private static final ServerChoice PRIVATE = new ServerChoice(null, null, null, null);
    private static final CoreSplit SPLIT = new CoreSplit(List.of(0), List.of(1));

    private final List<Warning> warnings = new ArrayList<>();

    @Test
    void aPrivateServerGetsItsOwnCoresAndTheUsersOwnIsLeftAlone() {
        ServerChoice own = new ServerChoice(Database.parse("postgres://app@localhost/app", Map.of()), null, null, null);

        assertThat(Placements.of(List.of(), Cores.SPLIT, PRIVATE, () -> SPLIT, warnings))
                .isEqualTo(new Placements(List.of(Cores.SPLIT), SPLIT));
        assertThat(Placements.of(List.of(), Cores.SPLIT, own, () -> SPLIT, warnings))
                .isEqualTo(new Placements(List.of(Cores.SHARED), null));
        assertThat(warnings).isEmpty();
    }

    @Test
    void whereTheCoresCannotBeSplitTheRunSharesThemAndSaysWhy() {
        Supplier<CoreSplit> oneCore = () -> {
            throw new TestbedException("there is only one core");
        };

        assertThat(Placements.of(List.of(Cores.SPLIT, Cores.SHARED), Cores.SPLIT, PRIVATE, oneCore, warnings)
                        .each())
                .containsExactly(Cores.SHARED);
        assertThat(warnings)
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains("share the cores, because there is only one core");
    }
}
