package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.report.Analysis;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Cell;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.summary.PoolVerdict;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.scenario.StopRule;
import dev.pgduel.workload.BuiltInWorkload;
import dev.pgduel.workload.SqlWorkload;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole runs against a fake load generator and clock. */
class RunOfRoundsTest {
    private static final Point ALL = Point.NONE.withCores(Cores.SHARED);

    @TempDir
    Path folder;

    private final FakeLoadGenerator loadGenerator = new FakeLoadGenerator();
    private final Abort abort = new Abort();
    private StopRule rounds = new StopRule.Rounds(3);
    private Scenario.RoundTiming timing = new Scenario.RoundTiming(Duration.ofMillis(20), 20, Duration.ofSeconds(60));
    private List<Point> points = List.of(ALL.withThreads(5), ALL.withThreads(20));
    private Duration p99;
    private List<String> labels = List.of("a", "b", Manifest.CONTROL);
    private List<Path> jars = List.of();

    private Optional<String> play() {
        return play(RunFolder.claim(folder.resolve("run"), ""));
    }

    private Optional<String> resume() {
        loadGenerator.work.clear();
        return play(RunFolder.resume(folder.resolve("run")));
    }

    private Optional<String> play(RunFolder run) {
        List<Contender> contenders = labels.stream()
                .<Contender>map(
                        label -> new DriverContender(ContenderSpec.parse(label), "fake", jars, Map.of(), 0, List.of()))
                .toList();
        Scenario scenario = new Scenario(
                RunKind.JMH,
                contenders,
                "a",
                Settings.EQUAL,
                SqlWorkload.of(BuiltInWorkload.ECHO),
                points,
                LoadKind.of(points.get(0).rate() != null, p99),
                false,
                timing,
                rounds,
                false,
                7,
                Jdk.at(null),
                new ServerChoice(null, null, null, null),
                null);
        Run.Job job =
                new RunOfRounds(scenario, (started, asked) -> loadGenerator, new RoundListener() {}, loadGenerator);
        return Run.play(job, run, abort, line -> {}, List.of());
    }

    private StoredRun stored() {
        return StoredRun.read(folder.resolve("run"));
    }

    private Summary summary() {
        return RunSummary.of(stored(), null);
    }

    @Test
    void everyCellGetsItsTurnsInEveryRoundAndNoWarmUpIsStored() {
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 15_000 : 10_000;

        assertThat(play()).isEmpty();

        assertThat(stored().turns().stream()
                        .collect(groupingBy(
                                turn -> List.of(turn.round(), turn.contender(), turn.point()),
                                mapping(
                                        turn -> turn.role() + " " + turn.shortTurns() + " " + turn.nanos() / 1_000_000,
                                        toList())))
                        .values())
                .hasSize(3 * 3 * 2)
                .allSatisfy(lines -> assertThat(lines)
                        .satisfiesExactly(
                                line -> assertThat(line).isEqualTo("latency null 200"),
                                line -> assertThat(line).isEqualTo("rate 20 400")));
        assertThat(summary().comparison("b", ALL).orElseThrow().ratio().estimate())
                .isCloseTo(1.5, within(1e-9));
        assertThat(summary().warnings()).isEmpty();
        assertThat(loadGenerator.running).isEmpty();
        assertThat(loadGenerator.closed).isTrue();
    }

    @Test
    void noTurnIsMeasuredUntilEveryJvmOfTheRoundIsWarm() {
        rounds = new StopRule.Rounds(1);
        loadGenerator.jitShare = work -> work.contender().equals("b")
                        && work.stage().equals("settle")
                        && loadGenerator.work("b", "settle").size() <= 18
                ? 0.6
                : 0;

        play();

        assertThat(loadGenerator.work("a", "prime"))
                .as("15,000 quiet calls, at 500 in a turn")
                .hasSize(30);
        assertThat(loadGenerator.work("a", "settle"))
                .as("one pass of six turns")
                .hasSize(6);
        assertThat(loadGenerator.work("b", "settle"))
                .as("three passes of compiling, and then 15,000 quiet calls")
                .hasSize(18 + 30);
        assertThat(loadGenerator.work)
                .extracting(work -> List.of("prime", "settle", "measure").indexOf(work.stage()))
                .isSorted();
        assertThat(stored().manifest().progress().jvms()).hasSize(3).allMatch(Manifest.JvmOfRound::warm);
    }

    @Test
    void aJvmThatNeverSettlesStopsAtTheCapAndGetsNoVerdict() {
        timing = new Scenario.RoundTiming(timing.turn(), 1, Duration.ofSeconds(9));
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 20_000 : 10_000;
        loadGenerator.jitShare =
                work -> work.contender().equals("b") && !work.stage().equals("measure") ? 0.5 : 0;

        play();

        assertThat(loadGenerator.work("b", "settle"))
                .as("9 s of 50 ms turns in each of three rounds")
                .hasSize(3 * 180);
        assertThat(summary().has(Warning.Kind.STILL_WARMING)).isTrue();
        assertThat(summary().comparison("b", ALL).orElseThrow().verdict()).isEqualTo(Verdict.INCONCLUSIVE);
    }

    @Test
    void oneSlowContenderLengthensEveryonesTurnsAtThatPointAlone() {
        loadGenerator.perSecond =
                work -> work.contender().equals("b") && work.point().threads() == 20 ? 400 : 10_000;

        play();

        // Its calls take 50 ms, so ten of them are too long for a short turn, and a long one holds twenty.
        assertThat(loadGenerator.work("a", "measure"))
                .filteredOn(work -> work.point().threads() == 20)
                .hasSize(3 * 2)
                .allMatch(work -> work.length().toMillis() == 1_000);
        assertThat(loadGenerator.work("b", "measure"))
                .filteredOn(work -> work.point().threads() == 5)
                .extracting(work -> work.length().toMillis())
                .containsOnly(20L, 200L);
    }

    @Test
    void theRateComesFromTheShortTurnsAndTheLatencyFromTheLongOnes() {
        loadGenerator.perSecond = work -> work.length().toMillis() == 200 ? 10_500 : 10_000;
        loadGenerator.latencyMicros = work -> work.length().toMillis() == 200 ? 200 : 7;

        play();

        assertThat(summary().cells()).hasSize(6).allSatisfy(cell -> {
            assertThat(cell.perSecond().estimate()).isCloseTo(10_000, within(1e-6));
            assertThat(cell.figures().cost().cpuMicrosPerCall()).isEqualTo(100);
            assertThat(cell.figures().latency().minMicros()).isEqualTo(200);
        });
    }

    @Test
    void aResumedRunReplaysTheRoundThatWasCutShortAndKeepsTheOthers() {
        loadGenerator.perSecond = work -> {
            if (work.round() == 2 && loadGenerator.work("a", "measure").size() > 70) {
                throw new RunException("It was interrupted.");
            }
            return 10_000;
        };
        play();
        List<Turn> before = stored().turns();
        loadGenerator.perSecond = work -> 20_000;

        assertThat(resume()).isEmpty();

        assertThat(summary().cells())
                .hasSize(6)
                .allSatisfy(cell -> assertThat(cell.rounds())
                        .extracting(Cell.Round::perSecond)
                        .containsExactly(10_000.0, 20_000.0, 20_000.0));
        assertThat(stored().manifest().progress().jvms()).hasSize(9);
        assertThat(summary().warnings()).isEmpty();
        assertThat(folder.resolve("run/raw/unfinished/turns.jsonl")).content().hasLineCount((int)
                before.stream().filter(turn -> turn.round() == 2).count());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "\"format\" : 3 | \"format\" : 1 | another method",
                "\"id\" : \" | \"id\" : \"x | another machine",
                "\"vendor\" : \" | \"vendor\" : \"x | another JDK",
                "\"its options\" : \" | \"its options\" : \"x | a change in its options",
                "\"sha256\" : \" | \"sha256\" : \"x | the jars of a have changed"
            })
    void aRunThatStoodOnSomethingElseIsNotResumedAndStaysAsItWas(String stored, String changed, String cause)
            throws IOException {
        jars = List.of(Files.writeString(folder.resolve("driver.jar"), "classes"));
        play();
        Path manifest = folder.resolve("run/manifest.json");
        Files.writeString(manifest, Files.readString(manifest).replace(stored, changed));
        StoredRun before = stored();

        assertThatThrownBy(this::resume).isInstanceOf(BadInputException.class).hasMessageContaining(cause);
        assertThat(stored()).isEqualTo(before);
    }

    @Test
    void precisionStopsOnceItIsReached() {
        rounds = new StopRule.Precision(0.02, 30);
        loadGenerator.perSecond = work -> work.contender().equals("b") && work.round() == 1 ? 10_500 : 10_000;

        play();

        // One round in n is 4.9% out, so the margin is t times 4.9% over n. At the look's own level, that is 2.2% at
        // ten rounds and 1.97% at eleven.
        assertThat(stored().manifest().progress().rounds()).isEqualTo(11);
        assertThat(summary().has(Warning.Kind.PRECISION_MISSED)).isFalse();
    }

    @Test
    void precisionAddsRoundsUpToItsCap() {
        rounds = new StopRule.Precision(0.00001, 4);
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 10_000 + 500 * work.round() : 10_000;

        play();

        assertThat(stored().manifest().progress().rounds()).isEqualTo(4);
        assertThat(summary().has(Warning.Kind.PRECISION_MISSED)).isTrue();
    }

    @Test
    void aSearchGivesTheHighestRateThatHeldItsTarget() {
        p99 = Duration.ofMillis(5);
        points = List.of(ALL.withThreads(200));
        timing = new Scenario.RoundTiming(Duration.ofSeconds(5), 6, timing.maxWarmup());
        loadGenerator.latencyMicros = work ->
                requireNonNullElse(work.point().rate(), 0) > (work.contender().equals("b") ? 3_000 : 7_000)
                        ? 9_000
                        : 1_000;

        play();

        assertThat(loadGenerator.work("b", "measure")).hasSize(3 * 6);
        assertThat(summary().cellsOf("a", ALL).get(0).perSecond().estimate()).isBetween(6_800.0, 7_000.0);
        assertThat(summary().cellsOf("b", ALL).get(0).perSecond().estimate()).isBetween(2_800.0, 3_000.0);
    }

    @Test
    void anAbortKeepsTheFinishedTurnsAndGivesItsCauseNotItsSymptom() {
        loadGenerator.perSecond = work -> {
            if (loadGenerator.work("a", "measure").size() == 70) {
                abort.trigger("The server was lost.");
                throw new RunException("A fork went away.");
            }
            return 10_000;
        };

        assertThat(play()).contains("The server was lost.");

        assertThat(stored().manifest().progress())
                .extracting("finished", "rounds", "failure")
                .containsExactly(false, 1, "The server was lost.");
        assertThat(stored().turns()).filteredOn(turn -> turn.round() == 2).hasSize(6);
        assertThat(summary().cells()).hasSize(6).allMatch(cell -> cell.rounds().size() == 1);
        assertThat(loadGenerator.running).isEmpty();
        assertThat(loadGenerator.closed).isTrue();
    }

    @Test
    void theLogThatAFailureQuotesIsShownAndNotStored() {
        loadGenerator.perSecond = work -> {
            throw new RunException("A fork crashed.\nThe log ends:\n  card 4111");
        };

        assertThat(play().orElseThrow()).contains("card 4111");

        assertThat(stored().manifest().progress().failure()).isEqualTo("A fork crashed.");
    }

    @Test
    void aContenderWhoseEveryCallFailsEndsTheRun() {
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 0 : 10_000;
        loadGenerator.errors = Map.of("42P01", 3L);

        assertThat(play()).contains("Every call of b failed: 42P01");
    }

    @Test
    void badInputBeforeTheFirstTurnLeavesNoFolder() {
        loadGenerator.perSecond = work -> {
            throw new BadInputException("No such option.");
        };

        assertThatThrownBy(this::play).hasMessage("No such option.");
        assertThat(folder.resolve("run")).doesNotExist();
    }

    @Test
    void aSearchRaisesItsCeilingUntilATrialFails() {
        p99 = Duration.ofMillis(5);
        points = List.of(ALL.withThreads(200));
        timing = new Scenario.RoundTiming(Duration.ofSeconds(5), 6, timing.maxWarmup());
        loadGenerator.perSecond =
                work -> work.point().rate() == null || !work.contender().equals("b") ? 10_000 : 45_000;

        play();

        assertThat(summary().cellsOf("b", ALL).get(0).perSecond().estimate()).isBetween(44_000.0, 47_000.0);
        assertThat(summary().has(Warning.Kind.MISSING_TURNS)).isFalse();
    }

    @Test
    void callsThatOutlastTheWarmUpsFirstTurnsStillGetTurnsThatHoldThem() {
        timing = new Scenario.RoundTiming(Duration.ofMillis(400), 1, Duration.ZERO);
        loadGenerator.perSecond = work -> work.length().toMillis() < 2_000 ? 0 : 5;

        play();

        assertThat(summary().cells())
                .hasSize(6)
                .allSatisfy(cell -> assertThat(cell.perSecond().estimate()).isCloseTo(5, withinPercentage(2)));
    }

    @Test
    void aCellWithNoCallsIsNoResult() {
        loadGenerator.perSecond = work -> work.contender().equals("b")
                        && work.stage().equals("measure")
                        && work.point().threads() == 20
                ? 0
                : 10_000;

        assertThat(play().orElseThrow()).startsWith("No call of b ended while it was being measured at 20 threads");
    }

    @Test
    void aSlowTailInTheWarmUpLengthensTheTurnsThoughTheMeanIsShort() {
        loadGenerator.drain = work -> Duration.ofMillis(work.contender().equals("b") ? 402 : 1);
        play();

        // Twenty times the 400 ms by which it outlasts a mean call.
        assertThat(loadGenerator.work("a", "measure"))
                .hasSize(3 * 2 * 2)
                .allMatch(work -> work.length().toSeconds() == 8);
    }

    @Test
    void oneStallOfTheMachineIsNoSlowTail() {
        loadGenerator.drain =
                work -> Duration.ofMillis(loadGenerator.work("a", "settle").size() == 5 ? 100 : 1);
        play();
        assertThat(loadGenerator.work("a", "measure"))
                .extracting(work -> work.length().toMillis())
                .containsOnly(20L, 200L);
    }

    @Test
    void onSeveralCoresADriverThatStartsFastIsMeasuredAtItsSteadyRate() {
        loadGenerator.severalCores = true;
        loadGenerator.perSecond =
                work -> work.contender().equals("a") && work.ramp().toMillis() < 1_000 ? 16_000 : 10_000;

        play();

        assertThat(summary().comparison("b", ALL).orElseThrow().ratio().estimate())
                .isCloseTo(1, within(1e-9));
        assertThat(stored().turns()).extracting(Turn::kind).containsOnly(Turn.Kind.WHOLE);
    }

    @Test
    void aMachineThatSlowsDownDoesNotBendTheCurveOverTheThreadCounts() {
        // The first quarter of each round's short turns runs at twice the speed.
        loadGenerator.perSecond = work -> Stream.of("a", "b", Manifest.CONTROL)
                                .flatMap(label -> loadGenerator.work(label, "measure").stream())
                                .filter(each -> each.round() == work.round())
                                .count()
                        <= 30
                ? 20_000
                : 10_000;

        play();

        assertThat(summary().cells())
                .flatExtracting(Cell::rounds)
                .allSatisfy(round -> assertThat(round.perSecond()).isCloseTo(12_500, within(1e-6)));
    }

    @Test
    void aContenderWhoseCallsAllFailForTheirValuesIsAResult() {
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 0 : 10_000;
        loadGenerator.errors = Map.of("23505", 1_000L);
        assertThat(play()).isEmpty();
        assertThat(summary().failedCallsOf("b").orElseThrow().share()).isEqualTo(1);
    }

    private void atARate() {
        points = List.of(ALL.withThreads(200).withRate(2_000));
        timing = new Scenario.RoundTiming(Duration.ofSeconds(5), 2, timing.maxWarmup());
    }

    @Test
    void aFixedRateComparesTheLatencyAndNamesNoFastest() {
        atARate();
        loadGenerator.latencyMicros = work -> work.contender().equals("b") ? 200 : 100;
        play();

        assertThat(summary().cost("b", points.get(0), Metric.P99).orElseThrow())
                .extracting(cost -> Math.round(100 * cost.ratio().estimate()), Comparison::verdict)
                .containsExactly(200L, Verdict.HIGHER);
        assertThat(summary().leads()).isEmpty();
        assertThat(summary().warnings()).isEmpty();
    }

    @Test
    void aGeneratorThatIsLateAndAContenderThatFallsBehindAreEachNamed() {
        atARate();
        loadGenerator.lateMicros = work -> work.contender().equals("a") ? 1_500 : 900;
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 1_500 : 10_000;
        play();

        assertThat(summary().warnings())
                .extracting(Warning::kind, warning -> warning.message().replaceFirst("(:| that was).*", ""))
                .containsExactly(
                        tuple(Warning.Kind.GENERATOR_BEHIND, "The load generator fell behind its schedule for a"),
                        tuple(Warning.Kind.RATE_MISSED, "b fell behind the rate"));
    }

    @Test
    void atARateAFigureAndItsRatioComeFromTheSameCallsAndNothingIsTrimmed() {
        points = List.of(ALL.withThreads(200).withRate(2_000));
        timing = new Scenario.RoundTiming(Duration.ofMillis(500), 20, timing.maxWarmup());
        loadGenerator.latencyMicros = work -> work.contender().equals("b")
                        && loadGenerator.work("b", "measure").size() % 20 == 7
                ? 250
                : 100;
        play();
        assertThat(summary()
                        .cellsOf("b", points.get(0).overall())
                        .get(0)
                        .figures()
                        .tailMicros())
                .isEqualTo(250);
        assertThat(summary()
                        .cost("b", points.get(0), Metric.P99)
                        .orElseThrow()
                        .ratio()
                        .estimate())
                .isCloseTo(2.5, within(1e-9));
        assertThat(loadGenerator.work("a", "measure"))
                .extracting(FakeLoadGenerator.Work::seed)
                .doesNotHaveDuplicates()
                .isEqualTo(loadGenerator.work("b", "measure").stream()
                        .map(FakeLoadGenerator.Work::seed)
                        .toList());
    }

    @Test
    void nearSaturationEveryTurnIsLong() {
        points = List.of(ALL.withThreads(200).withRate(9_500));
        timing = new Scenario.RoundTiming(Duration.ofMillis(100), 20, timing.maxWarmup());
        play();

        assertThat(stored().turns())
                .isNotEmpty()
                .allMatch(turn -> turn.kind() == Turn.Kind.WHOLE && turn.nanos() >= 2.5e9);
    }

    /** 500 calls a second that hold a connection for 10 ms keep five connections busy. */
    private void sizing(Integer... pools) {
        p99 = Duration.ofMillis(55);
        points = Arrays.stream(pools)
                .map(pool -> ALL.withThreads(200).withRate(500).withPool(pool))
                .toList();
        timing = new Scenario.RoundTiming(Duration.ofSeconds(20), 4, timing.maxWarmup());
        loadGenerator.hold = Duration.ofMillis(10);
        loadGenerator.busyCores = 0.1;
        loadGenerator.perSecond = work -> 100 * work.point().threads();
    }

    @Test
    void theSizesBetweenTwoThatWereGivenAreTriedAndACloseOneGetsMoreRounds() {
        sizing(3, 12);
        rounds = new StopRule.Sized();
        play();

        assertThat(stored().manifest().progress().rounds()).isBetween(4, 5);

        assertThat(summary().sizing()).allSatisfy(size -> {
            assertThat(size.pool()).isEqualTo(7);
            assertThat(size.isSmallest()).isTrue();
        });
    }

    @Test
    void aPoolThatKeepsUpButMissesTheTargetDoesNotEndTheSearch() {
        sizing((Integer) null);
        // Even with no queue, the p99 of these calls is 46 ms.
        p99 = Duration.ofMillis(40);
        play();

        assertThat(summary().sizing().get(0).pools())
                .extracting(PoolVerdict::pool)
                .containsExactly(6, 8, 10, 14, 22);
    }

    @Test
    void aPoolIsOnlyAnUpperBoundWhileASmallerOneIsUntried() {
        sizing(9, 12);
        play();

        assertThat(summary().sizing()).allSatisfy(size -> {
            assertThat(size.pool()).isEqualTo(9);
            assertThat(size.isSmallest()).isFalse();
        });
    }

    /** The share of those calls that take longer than some multiple of the hold, in an M/M/c queue. */
    private static double erlangTail(int pool, double holds) {
        double blocked = 1;
        for (int i = 1; i <= pool; i++) {
            blocked = 5 * blocked / (i + 5 * blocked);
        }
        double waits = blocked / (1 - 5.0 / pool * (1 - blocked));
        int spare = pool - 5;
        return Math.exp(-holds) * (1 + waits * (spare == 1 ? holds : -Math.expm1(-(spare - 1) * holds) / (spare - 1)));
    }

    @Test
    void sizingGivesThePoolThatQueueingTheoryPredicts() {
        sizing(3, 6, 7, 10);
        play();

        assertThat(erlangTail(6, 5.5)).isGreaterThan(0.01);
        assertThat(erlangTail(7, 5.5)).isLessThan(0.01);
        assertThat(summary().sizing()).hasSize(2).allSatisfy(size -> {
            assertThat(size.pool()).isEqualTo(7);
            assertThat(erlangTail(7, size.chosen().orElseThrow().p99Micros().estimate() / 10_000))
                    .isCloseTo(0.01, within(0.002));
            assertThat(size.cores().estimate()).isCloseTo(0.1, within(0.002));
            assertThat(size.pools().get(0).verdict()).isEqualTo(PoolVerdict.Outcome.MISSES);
            assertThat(size.pools().get(0).why()).contains("backlog");
        });
        assertThat(loadGenerator.work("a", "measure"))
                .filteredOn(work -> work.point().pool() == 3 && work.point().rate() != null)
                .as("a clear miss gets no second round")
                .extracting(FakeLoadGenerator.Work::round)
                .containsOnly(1);
    }

    @Test
    void withNoPoolSizingTriesSomeFromTheTimeThatAConnectionIsHeld() {
        sizing((Integer) null);
        play();

        assertThat(summary().sizing().get(0).pools())
                .extracting(PoolVerdict::pool)
                .containsExactly(6, 7, 8);
        assertThat(summary().sizing().get(0).pool()).isEqualTo(7);
    }

    /** With twelve connections, queueing theory gives a p99 of 46 ms. */
    @ParameterizedTest
    @CsvSource({
        "55, 0.5, MEETS,",
        "35, 0.5, UNDECIDED, still warming",
        "35, 0, MISSES, take too long",
        "15, 0.5, MISSES, take too long"
    })
    void aJvmThatIsStillWarmingMayMeetATargetButDoesNotNarrowlyMissIt(
            int targetMillis, double jitShare, PoolVerdict.Outcome verdict, String why) {
        sizing(12);
        p99 = Duration.ofMillis(targetMillis);
        loadGenerator.jitShare = work -> jitShare;
        play();

        assertThat(summary().has(Warning.Kind.STILL_WARMING)).isEqualTo(jitShare > 0);
        PoolVerdict pool = summary().sizing().get(0).pools().get(0);
        assertThat(pool.verdict()).isEqualTo(verdict);
        if (why != null) {
            assertThat(pool.why()).contains(why);
        }
    }

    @Test
    void slowCallsAreJudgedAfterTenSecondsOfLoadHoweverFewTheyWere() {
        rounds = new StopRule.Rounds(1);
        labels = List.of("a");
        loadGenerator.perSecond = work -> 200;
        play();
        assertThat(loadGenerator.work("a", "prime")).hasSize(10_000 / 50);
        assertThat(stored().manifest().progress().jvms()).allMatch(Manifest.JvmOfRound::warm);
    }

    /** Cold JVMs that share the cores are often stalled for a whole window, and make most calls outside it. */
    @Test
    void stalledTurnsCountForNoMoreLoadThanTheTimeThatTheyTook() {
        rounds = new StopRule.Rounds(1);
        labels = List.of("a");
        loadGenerator.perSecond = work -> 200;
        loadGenerator.callsOutsideTheWindow = 90;
        play();
        assertThat(loadGenerator.work("a", "prime")).hasSize(15_000 / 100);
    }

    @Test
    void aJvmThatCannotBeSeenIntoWarmsUntilItsRateIsLevel() {
        rounds = new StopRule.Rounds(1);
        labels = List.of("a");
        loadGenerator.seenInto = false;
        loadGenerator.perSecond = work -> Math.min(20_000, 5_000 + 100 * loadGenerator.work.size());
        play();
        assertThat(summary().cells())
                .allSatisfy(cell -> assertThat(cell.perSecond().estimate()).isCloseTo(20_000, within(1e-6)));
        assertThat(stored().manifest().progress().jvms()).allMatch(Manifest.JvmOfRound::warm);
    }

    @Test
    void aRateThatFillsTheMachineSizesNothing() {
        sizing(2, 4);
        loadGenerator.busyCores = Runtime.getRuntime().availableProcessors();
        play();

        assertThat(summary().sizing()).isEmpty();
        assertThat(summary().warnings())
                .extracting(Warning::message)
                .anyMatch(text -> text.startsWith("This machine cannot offer 500 calls a second"));
    }

    private GateResult gate(String limits, Duration maxTime) {
        rounds = new StopRule.Gate(Limits.parse(limits), 1, maxTime);
        assertThat(play()).isEmpty();
        Path run = folder.resolve("run");
        return Analysis.of(run, null).gate();
    }

    @Test
    void aGatePassesAnIdenticalCopyInThreeRounds() {
        assertThat(gate("cpu:5%", Duration.ofMinutes(10)).outcome()).isEqualTo(GateResult.Outcome.PASSED);
        assertThat(stored().manifest().progress().rounds()).isEqualTo(3);
    }

    @Test
    void oneThreadCountThatIsSurelyPastTheLimitFailsAGate() {
        loadGenerator.perSecond =
                work -> !work.contender().equals("b") ? 10_000 : work.point().threads() == 5 ? 8_000 : 15_000;

        assertThat(gate("rate:5%", Duration.ofMinutes(10)).checks())
                .filteredOn(check -> check.metric().equals("rate"))
                .extracting(check -> check.point().threads() + " " + check.outcome())
                .containsExactly("null passed", "5 failed", "20 passed");
    }

    @Test
    void aGateThatRunsOutOfTimeIsUndecidedAndSaysWhatItWouldTake() {
        loadGenerator.perSecond =
                work -> !work.contender().equals("b") ? 10_000 : work.round() % 2 == 0 ? 9_000 : 11_000;
        GateResult gate = gate("rate:5%", Duration.ofMinutes(1));

        assertThat(gate.outcome()).isEqualTo(GateResult.Outcome.UNDECIDED);
        assertThat(Duration.ofNanos(loadGenerator.nanos())).isBetween(Duration.ofSeconds(50), Duration.ofMinutes(1));
        assertThat(gate.checks().get(0).moreSamples()).isBetween(10, 200);
    }

    @Test
    void anEnormousDifferenceFailsAtOnceThoughItsJvmIsColdAndHasNoP99() {
        points = List.of(ALL.withThreads(1));
        timing = new Scenario.RoundTiming(Duration.ofSeconds(1), 1, Duration.ofSeconds(1));
        loadGenerator.perSecond = work -> work.contender().equals("b") ? 50 : 10_000;
        loadGenerator.latencyMicros = work -> work.contender().equals("b") ? 20_000 : 100;
        loadGenerator.jitShare = work -> work.contender().equals("b") ? 0.5 : 0;

        assertThat(gate("rate:5%,cpu:5%,p99:10%", Duration.ofMinutes(10)).checks())
                .filteredOn(check -> check.outcome() == GateResult.Outcome.FAILED)
                .extracting(GateResult.Check::metric)
                .containsExactly("rate", "p99", "cpu");
        assertThat(stored().manifest().progress().rounds()).isOne();
        assertThat(Analysis.of(stored(), null).print(Analysis.Format.TEXT)).contains("200 times slower");
    }

    @Test
    void aContenderThatAGateHasDecidedGetsNoMoreRounds() {
        labels = List.of("a", "b", "c", Manifest.CONTROL);
        loadGenerator.perSecond = work -> work.contender().equals("c") ? 10_000 + 200 * (work.round() % 3 - 1) : 10_000;

        assertThat(gate("rate:3%", Duration.ofMinutes(10)).outcome()).isEqualTo(GateResult.Outcome.PASSED);
        assertThat(loadGenerator.work("b", "measure"))
                .extracting(FakeLoadGenerator.Work::round)
                .containsOnly(1, 2, 3);
        assertThat(loadGenerator.work("c", "measure"))
                .extracting(FakeLoadGenerator.Work::round)
                .contains(5);
        assertThat(summary().warnings()).isEmpty();
    }
}
