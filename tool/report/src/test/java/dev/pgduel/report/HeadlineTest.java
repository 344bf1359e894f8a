package dev.pgduel.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.pgduel.report.document.Chart;
import dev.pgduel.report.render.Html;
import dev.pgduel.report.render.PlainText;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Ceiling;
import dev.pgduel.results.summary.Comparison;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeadlineTest {
    private final MadeRun made = new MadeRun()
            .with("base", 10_000)
            .with("slow", 5_000)
            .with("piped", 27_000)
            .with("control", 10_000);

    private Analysis analysis() {
        return Analysis.of(made.build(), null);
    }

    private List<String> screen() {
        return analysis()
                .print(Analysis.Format.TEXT)
                .lines()
                .map(line -> line.strip().replaceAll(" +", " "))
                .filter(line -> !line.isEmpty())
                .toList();
    }

    @Test
    void ranksTheContendersInAFewLines() {
        assertThat(screen())
                .satisfiesExactly(
                        line -> assertThat(line)
                                .isEqualTo("Fastest for an echo, with a pool of 10 and the database on its own core:"),
                        line -> assertThat(line).isEqualTo("overall 5 threads 20 threads"),
                        line -> assertThat(line)
                                .matches("piped (2\\.(69|70|71)x ±\\S+ ){3}a slow query delays the rest"),
                        line -> assertThat(line).matches("base 1 1 1 (9,99|10,00)0 calls/s, p99 100 µs at 20 threads"),
                        line -> assertThat(line).matches("slow( 0\\.50x ±\\S+){3}"),
                        line -> assertThat(line).isEqualTo("piped is the fastest."),
                        line -> assertThat(line).isEqualTo("Without pipelining, base is the fastest."),
                        line -> assertThat(line).startsWith("A second copy of base ran at 1.00x ±0."),
                        line -> assertThat(line)
                                .isEqualTo("Each ± is a 95% interval. The run has 3 rounds, on JDK 17."),
                        line -> assertThat(line)
                                .isEqualTo(
                                        "For speed, choose piped if all your queries are quick, and otherwise base, which no other is shown to beat."));
        assertThat(analysis().report().conclusion().resumeRounds()).isNull();
    }

    @Test
    void aContenderThatIsSlowerAtOneLoadAndFasterAtAnotherDependsOnLoad() throws IOException {
        made.with("swing", 10_000).factor =
                (label, point) -> !label.equals("swing") ? 1 : point.threads() == 5 ? 0.8 : 1.25;

        assertThat(screen()).anyMatch(line -> line.matches("swing 1.00x \\S+ 0.80x \\S+ 1.25x \\S+ depends on load"));
        assertThat(String.join(" ", screen())).endsWith("and otherwise base for 5 calls in flight, or swing for 20.");
        assertThat(PlainText.details(analysis().report())).doesNotContain("swing is equivalent");
        assertThat(Json.MAPPER.readTree(analysis().print(Analysis.Format.JSON)).get("comparisons"))
                .filteredOn(each -> each.path("crossover").asBoolean())
                .singleElement()
                .extracting(
                        each -> each.get("contender").asText(),
                        each -> each.get("verdict").asText(),
                        each -> each.get("cores").asText())
                .containsExactly("swing", "equivalent", "split");
    }

    @Test
    void aContenderThatIsLevelAtOneLoadAndAheadAtTheOtherIsTheChoiceForBoth() {
        made.with("piped", 5_000).with("late", 10_000).factor =
                (label, point) -> label.equals("late") && point.threads() == 20 ? 2 : 1;

        assertThat(screen()).last().isEqualTo("For speed, choose late.");
    }

    @Test
    void theBaselineStaysTheChoiceWhereNothingIsShownToBeatIt() {
        made.with("piped", 5_000).with("slow", 10_010);

        assertThat(screen()).last().isEqualTo("For speed, choose base, which no other is shown to beat.");
    }

    @Test
    void aRateThatStarvesCallersHasItsWarningBesideIt() {
        made.starving = "slow";

        assertThat(screen())
                .filteredOn(line -> line.contains("starves some threads") && line.startsWith("slow"))
                .singleElement()
                .asString()
                .startsWith("slow 0.50x");
        assertThat(analysis().summary().warnings())
                .singleElement()
                .extracting(Warning::message)
                .asString()
                .contains("Under slow at 5 and 20 threads, some threads got as little as 2% of their share");
    }

    @Test
    void atAFixedRateItRanksByLatencyAndStatesWhatWasDropped() {
        made.rate = 4_000;
        made.latencyMicros = Map.of("base", 200, "slow", 120, "piped", 50, "control", 200);
        made.errorsOf = Map.of("piped", Map.of("backlog (Dropped)", 7L));

        assertThat(screen().get(0))
                .startsWith("Lowest p99 for an echo, with a pool of 10, 4,000 calls a second offered");
        assertThat(analysis().report().conclusion().ranking().rows())
                .extracting(row -> row.get(0))
                .containsExactly("slow", "base", "control", "piped");
        assertThat(screen()).anyMatch(line -> line.matches("piped 50 µs, .*\\(21 dropped\\)"));
    }

    /** The lowest p99 is so noisy that it is told apart from no other. */
    @ParameterizedTest
    @CsvSource({"140, base, slow", "95, slow, base"})
    void twoContendersThatWereToldApartNeverShareATie(int micros, String lower, String higher) {
        made.rate = 4_000;
        made.latencyMicros = Map.of("base", 120, "slow", micros, "piped", 90, "control", 120);
        made.latencyFactor = (label, round) -> label.equals("piped") ? Math.pow(2, round - 2) : 1 + round / 100.0;

        assertThat(analysis().summary().places())
                .filteredOn(place -> place.point().threads() == 5)
                .extracting(Lead::leader, Lead::tiedWith)
                .containsExactly(tuple("piped", List.of(lower)), tuple(higher, List.of()));
    }

    @Test
    void bothPlacementsStandSideBySideWithTheVerdictsThatDependOnThem() {
        made.placements = List.of(Cores.SPLIT, Cores.SHARED);
        made.with("fickle", 10_000).factor =
                (label, point) -> !label.equals("fickle") ? 1 : point.cores() == Cores.SPLIT ? 1.35 : 0.78;

        assertThat(screen())
                .contains(
                        "split cores shared cores",
                        "Sharing the cores with the database changes the verdict on fickle (split: faster; shared: slower).")
                .anyMatch(line -> line.matches("fickle (1.35x \\S+ ){2}0.78x \\S+ 0.78x \\S+"));
    }

    @Test
    void noWarningThatBearsOnTheFiguresGivesWayToTheSizeOfTheScreen() {
        IntStream.range(0, 12).forEach(i -> made.with("c" + i, 6_000 + 500 * i));
        made.with("control", 8_000).errors = Map.of("57P01 (" + "a long message ".repeat(20) + ")", 2L);
        made.waitingCpuNanos = 1_000_000_000;
        made.cold = "slow";

        assertThat(analysis().print(Analysis.Format.TEXT))
                .contains(
                        "Warning: A JVM of slow",
                        "Warning: While the others",
                        "Warning: Calls failed with",
                        "Warning: The control differs");
        assertThat(screen().get(0)).startsWith("Do not act on this run");
    }

    @Test
    void aRunThatIsTooShortSaysHowManyRoundsItNeeds() {
        made.rounds = 2;

        assertThat(analysis().report().conclusion().resumeRounds()).isEqualTo(3);
    }

    @Test
    void eachContenderIsSetAgainstItsOwnCeiling() {
        Point point = new Point(null, 10, 0L, null).withCores(Cores.SPLIT);
        made.evidence = new Evidence(
                List.of(),
                IntStream.rangeClosed(1, 3)
                        .mapToObj(round -> new Evidence.Reference(round, point, 20_000, 90_000.0))
                        .toList(),
                List.of(),
                List.of());

        assertThat(analysis().summary().causes().ceilings())
                .extracting(
                        Ceiling::contender,
                        ceiling -> Numbers.roundPercent(ceiling.share().estimate()))
                .containsExactly(tuple("base", "50%"), tuple("slow", "25%"), tuple("piped", "30%"));
    }

    @Test
    void aSmokeTestShowsNoCosts() {
        made.quick = true;

        assertThat(analysis().print(Analysis.Format.MARKDOWN)).doesNotContain("CPU", "us/call", "bytes/call");
        assertThat(analysis().report().charts()).extracting(Chart::name).doesNotContain("cpu", "bytes");
    }

    @Test
    void aContenderThatFailsCallsWhichTheBaselineServesNeverWinsInAnyFormat() throws IOException {
        made.errorsOf = Map.of("piped", Map.of("57014 (ERROR: canceling statement\n  Detail: 4711)", 3_000L));

        assertThat(analysis().summary().leads()).extracting(Lead::leader).containsOnly("base");
        assertThat(analysis().summary().comparisons())
                .filteredOn(each -> each.contender().equals("piped"))
                .extracting(Comparison::verdict)
                .containsOnly(Verdict.INCONCLUSIVE);
        assertThat(analysis().report().conclusion().ranking().rows())
                .last()
                .asString()
                .startsWith("[piped")
                .contains("10.0% of its calls failed");
        assertThat(List.of(
                        analysis().print(Analysis.Format.TEXT),
                        analysis().print(Analysis.Format.MARKDOWN),
                        Html.of(analysis().report().withoutCharts()),
                        Json.MAPPER
                                .readTree(analysis().print(Analysis.Format.JSON))
                                .get("answer")
                                .toString()))
                .allSatisfy(text -> assertThat(text)
                        .containsSubsequence(
                                "Calls failed: 10.0% for piped",
                                "piped fails calls that base serves", "base is the fastest")
                        .contains("10.0% of its calls failed")
                        .doesNotContain("4711", "piped is the fastest"));
    }

    @Test
    void contendersThatFailAlikeAreStillRanked() {
        made.with("slow", 10_000).with("piped", 11_000).errors = Map.of("23505", 500L);
        assertThat(analysis().report().answer()).element(1).asString().startsWith("piped is the fastest");
    }

    @Test
    void aLeadAndItsComparisonHaveOneVerdict() {
        Random noise = new Random(3);
        for (int run = 0; run < 50; run++) {
            made.with("slow", 9_000).with("piped", 11_000).factor =
                    (label, point) -> Math.exp(0.05 * noise.nextGaussian());
            Summary summary = RunSummary.of(made.build(), null);
            assertThat(summary.leads())
                    .filteredOn(lead -> lead.overNext().baseline().equals("base"))
                    .allSatisfy(lead -> assertThat(lead.overNext().verdict())
                            .isEqualTo(summary.comparison(lead.leader(), lead.point())
                                    .orElseThrow()
                                    .verdict()));
        }
    }
}
