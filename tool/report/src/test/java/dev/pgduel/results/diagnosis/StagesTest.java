package dev.pgduel.results.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.store.Window;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StagesTest {
    private static final int TRIALS = 200;

    @ParameterizedTest
    @ValueSource(doubles = {20, 120, 600})
    void aSteadyLoadSlowsDownInAtMostOneTrialOfTwenty(double seconds) {
        long alarms = LongStream.range(0, TRIALS)
                .filter(seed -> alarms(MadeCurve.noisy(seed, seconds, second -> 3_000)))
                .count();
        System.out.println("False alarms in " + TRIALS + " trials of " + seconds + " s: " + alarms);
        assertThat(alarms).isLessThanOrEqualTo(TRIALS / 20);
    }

    @Test
    void warmingUpIsNoSlowdown() {
        assertThat(LongStream.range(0, TRIALS)
                        .filter(seed ->
                                alarms(MadeCurve.noisy(seed, 60, second -> Math.min(8_000, 500 + 600 * second))))
                        .count())
                .isLessThanOrEqualTo(TRIALS / 20);
    }

    @Test
    void aRecordedSteadyRunShuffledInPiecesIsSteadyToo() {
        Path folder = Path.of("src/test/resources/runs/steady");
        List<Window> recorded =
                SustainedRun.read(folder, StoredRun.read(folder)).windows();
        int piece = recorded.size() / 15;
        long alarms = LongStream.range(0, TRIALS)
                .filter(seed -> {
                    Random random = new Random(seed);
                    List<Window> windows = new ArrayList<>();
                    long nanos = 0;
                    while (windows.size() < recorded.size()) {
                        int first = random.nextInt(piece, recorded.size() - piece);
                        for (int i = first; i < first + piece; i++) {
                            nanos += recorded.get(i).nanos()
                                    - recorded.get(i - 1).nanos();
                            windows.add(new Window(1, 1_000L * (windows.size() + 1), nanos, null));
                        }
                    }
                    return alarms(new Curve(windows));
                })
                .count();
        System.out.println("False alarms in " + TRIALS + " shuffles: " + alarms);
        assertThat(alarms).isLessThanOrEqualTo(TRIALS / 20);
    }

    @ParameterizedTest
    @ValueSource(doubles = {6, 30, 90})
    void aFallToAThirdIsFoundWithinATenthOfWhereItBegan(double at) {
        long found = LongStream.range(0, 40)
                .filter(seed -> {
                    Curve curve = MadeCurve.noisy(seed, 120, second -> second < at ? 9_000 : 3_000);
                    return new Stages(curve)
                            .drops().stream()
                                    .anyMatch(drop -> !drop.gradual()
                                            && Math.abs(curve.rowsAt(drop.after()
                                                                            .from())
                                                                    / curve.rowsAt(at)
                                                            - 1)
                                                    < 0.1);
                })
                .count();
        assertThat(found).isGreaterThanOrEqualTo(38);
    }

    @Test
    void aSlideIsCalledGradualAndARecoveryIsNoted() {
        assertThat(new Stages(MadeCurve.noisy(1, 200, second -> 9_000 * Math.exp(-second / 120))).drops())
                .isNotEmpty()
                .anyMatch(Stages.Drop::gradual);
        assertThat(new Stages(MadeCurve.noisy(1, 120, second -> second > 40 && second < 70 ? 2_000 : 8_000)).drops())
                .singleElement()
                .satisfies(drop -> {
                    assertThat(drop.recovered()).isTrue();
                    assertThat(drop.after().to()).isCloseTo(70, within(2.0));
                });
    }

    @ParameterizedTest
    @ValueSource(doubles = {5, 17})
    void recurringDipsAreFoundWithTheirPeriodAndAreNoLastingChange(double period) {
        long found = LongStream.range(0, 40)
                .filter(seed -> {
                    Curve curve = MadeCurve.noisy(seed, 120, second -> second % period > period - 1.5 ? 1_500 : 9_000);
                    Stages stages = new Stages(curve);
                    return stages.drops().isEmpty()
                            && Rhythm.find(curve, stages.all())
                                    .filter(rhythm -> Math.abs(rhythm.periodSeconds() / period - 1) < 0.05)
                                    .isPresent();
                })
                .count();
        assertThat(found).isGreaterThanOrEqualTo(36);
    }

    @Test
    void aLegWithNoWindowOrOneHasNothingToFind() {
        assertThat(alarms(new Curve(List.of()))).isFalse();
        assertThat(alarms(new Curve(List.of(new Window(1, 0, 5, null))))).isFalse();
        assertThat(alarms(new Curve(List.of(new Window(1, 10, 5, null))))).isFalse();
    }

    private static boolean alarms(Curve curve) {
        Stages stages = new Stages(curve);
        return !stages.drops().isEmpty() || Rhythm.find(curve, stages.all()).isPresent();
    }
}
