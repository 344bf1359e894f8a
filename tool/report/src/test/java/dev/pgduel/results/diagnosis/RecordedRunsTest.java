package dev.pgduel.results.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.report.Analysis;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Layer;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.SustainedRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real runs of {@code pgduel sustain}, each with one fault planted in it. The runs' README says how. */
class RecordedRunsTest {
    private static SustainedRun read(String name) {
        Path folder = Path.of("src/test/resources/runs", name);
        return SustainedRun.read(folder, StoredRun.read(folder));
    }

    @ParameterizedTest
    @CsvSource({
        "trigger, 20000, server, Timeout:PgSleep, --no-indexes",
        "gc, 27800, client, GC pauses, --flame",
        "rival, 30400, disk, something else was writing, pgduel fsync"
    })
    void aPlantedSlowdownIsFoundNearItsRowAndOnItsLayer(
            String name, long row, String layer, String evidence, String next) {
        Diagnosis diagnosis = Diagnosis.of(read(name));
        assertThat(diagnosis.dips()).isEmpty();
        assertThat(diagnosis.slowdowns())
                .isNotEmpty()
                .allMatch(slowdown -> slowdown.blame().layer().toString().equals(layer));
        Slowdown first = diagnosis.slowdowns().get(0);
        assertThat(first.atRow()).isCloseTo(row, withinPercentage(10));
        assertThat(first.atDataMegabytes()).isPositive();
        assertThat(first.blame().evidence()).anyMatch(each -> each.contains(evidence));
        assertThat(first.blame().ruledOut()).hasSizeGreaterThan(1);
        assertThat(first.blame().next().command()).contains(next);
    }

    @Test
    void plantedDipsAreFoundWithTheirPeriod() {
        Diagnosis diagnosis = Diagnosis.of(read("dips"));
        assertThat(diagnosis.slowdowns()).isEmpty();
        assertThat(diagnosis.dips()).singleElement().satisfies(dips -> {
            assertThat(dips.periodSeconds()).isCloseTo(6, withinPercentage(5));
            assertThat(dips.blame().layer()).isEqualTo(Layer.SERVER);
        });
    }

    @Test
    void aSensorThatRisesWithASlowDiskIsCited() {
        Blame blame = blame(
                "rival",
                reading -> new Reading(
                        1,
                        reading.fromNanos(),
                        reading.toNanos(),
                        reading.figures(),
                        reading.waits(),
                        reading.statements(),
                        Map.of("nvme", 40 + 1.5 * reading.toSeconds(), "cpu", 60.0)));
        assertThat(blame.layer()).isEqualTo(Layer.DISK);
        assertThat(blame.evidence()).anyMatch(each -> each.matches("the sensor nvme rose .* throttling"));
    }

    @Test
    void aDiskThatTheServerAsksMoreOfIsNotBlamed() {
        assertThat(blame("rival", reading -> with(reading, figures -> figures.put(Probe.WAL, 5.0)))
                        .layer())
                .isEqualTo(Layer.SERVER);
    }

    @Test
    void probesThatWereNotReadNeitherBlameNorClearALayer() {
        Blame blame = blame("trigger", reading -> with(reading, Map::clear));
        assertThat(blame.layer()).isEqualTo(Layer.UNKNOWN);
        assertThat(blame.ruledOut()).isEmpty();
    }

    @Test
    void theJsonAndThePageCarryTheFinding(@TempDir Path out) throws IOException {
        Analysis analysis = Analysis.of(Path.of("src/test/resources/runs/trigger"), null);
        JsonNode slowdown =
                Json.MAPPER.readTree(analysis.print(Analysis.Format.JSON)).at("/slowdowns/0");
        assertThat(List.of(
                        slowdown.path("contender").asText(),
                        slowdown.path("atRow").asText(),
                        slowdown.path("layer").asText()))
                .containsExactly("pgjdbc", "20000", "server");
        assertThat(slowdown.path("ratio").asDouble()).isBetween(0.25, 0.35);
        analysis.store(out, List.of());
        assertThat(Files.readString(out.resolve("report.html")))
                .contains("Layer: server.", "Unavailable: Machine: hottest sensor");
    }

    private static Reading with(Reading reading, Consumer<Map<Probe, Double>> change) {
        Map<Probe, Double> figures = new HashMap<>(reading.figures());
        change.accept(figures);
        return new Reading(
                1,
                reading.fromNanos(),
                reading.toNanos(),
                figures,
                reading.waits(),
                reading.statements(),
                reading.celsius());
    }

    private static Blame blame(String name, UnaryOperator<Reading> change) {
        SustainedRun run = read(name);
        return Diagnosis.of(new SustainedRun(
                        run.stored(),
                        run.legs(),
                        run.windows(),
                        run.readings().stream().map(change).toList(),
                        false))
                .slowdowns()
                .get(0)
                .blame();
    }
}
