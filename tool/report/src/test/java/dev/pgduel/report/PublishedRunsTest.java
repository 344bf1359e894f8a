package dev.pgduel.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The published runs, and one small run of each earlier format and kind, guard the format: each must open whole, with the counts and the estimates that were published. */
class PublishedRunsTest {
    /** An old run gets today's intervals and verdicts. */
    private static final Set<String> BY_TODAYS_STATISTICS =
            Set.of("low", "high", "verdict", "moreRounds", "crossover", "cures", "why");

    private static final Map<Path, Analysis> ANALYSES = new HashMap<>();

    private static Analysis analysis(Path folder) {
        return ANALYSES.computeIfAbsent(folder, absent -> Analysis.of(folder, null));
    }

    @ParameterizedTest
    @MethodSource("published")
    void opensWholeAndKeepsItsCountsAndEstimates(Path folder) throws IOException {
        StoredRun run = StoredRun.read(folder);
        assertThat(run.turns()).hasSameSizeAs(Files.readAllLines(folder.resolve(StoredRun.TURNS)));
        assertThat(run.manifest().progress().finished()).isTrue();
        JsonNode published = Json.MAPPER.readTree(folder.resolve("summary.json").toFile());
        JsonNode today = Json.MAPPER
                .reader()
                .with(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                .readTree(analysis(folder).print(Analysis.Format.JSON));

        assertThat(published.path("cells").size() + published.path("faults").size())
                .isPositive();
        assertThat(today.path("warnings").findValuesAsText("kind")).doesNotContain("missing-turns", "truncated");
        for (String part : List.of("cells", "comparisons", "costs", "sizing", "faults")) {
            if (published.has(part)) {
                assertHolds(
                        withoutPercentileRatios(today.path(part)), withoutPercentileRatios(published.get(part)), part);
            }
        }
    }

    @Test
    void anOlderManifestGetsItsWorkloadsNameAndItsKindOfServerFromTheScenario() {
        Path runs = Path.of("src/test/resources/runs");
        Map.of(
                        "format-1-published/http-sweep",
                        "echo",
                        "format-2/order-service",
                        "scripts",
                        "format-3/batches",
                        "batch-insert",
                        "format-3/shop-pool",
                        "requests")
                .forEach((run, name) -> {
                    Manifest manifest = StoredRun.read(runs.resolve(run)).manifest();
                    assertThat(manifest.workloadName()).isEqualTo(name);
                    assertThat(manifest.server().isPrivate()).isTrue();
                });
    }

    /** Behind HTTP, Vert.x is shown to be faster over all thread counts, though at no single one. */
    @Test
    void aBaselineThatIsBeatenOverallIsNotTheChoice() {
        assertThat(analysis(Path.of("../../results/published/http-sweep")).print(Analysis.Format.TEXT))
                .contains("For speed, choose vertx, though it is not shown to beat pgjdbc overall.");
    }

    /** It must fit a pull request. Tables, and the settings to paste, are looked at and not read. */
    @ParameterizedTest
    @MethodSource("published")
    void itsMarkdownHasAtMost700WordsOutsideItsTables(Path folder) {
        assertThat(analysis(folder)
                        .print(Analysis.Format.MARKDOWN)
                        .replaceAll("(?ms)^```.*?^```|^\\|.*?$|<[^>]*>", "")
                        .split("[\\s#*>-]*\\s[\\s#*>-]*"))
                .hasSizeBetween(50, 700);
    }

    /** A page quotes a run in a block whose opening names it. The test above ties that run's text to its summary.json. */
    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/measurements.md"})
    void everyQuotedScreenIsThatOfItsRun(String page) throws IOException {
        assertThat(Pattern.compile("(?s)```text title=\"([\\w-]+)\"\n(.*?)```")
                        .matcher(Files.readString(Path.of("../..", page)))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(analysis(Path.of("../../results/published", block.group(1)))
                                .print(Analysis.Format.TEXT))
                        .contains(block.group(2)));
    }

    /** Release 0.1.0 had no p95, and left the worst turns out of the others. */
    private static JsonNode withoutPercentileRatios(JsonNode part) {
        return Json.MAPPER
                .createArrayNode()
                .addAll(part.valueStream()
                        .filter(each -> !each.path("metric").asText().matches("p\\d+"))
                        .toList());
    }

    private static void assertHolds(JsonNode today, JsonNode published, String path) {
        if (published.isObject()) {
            boolean starved = published.path("slowestCallerShare").asDouble(1) < 0.1;
            published.properties().stream()
                    .filter(field -> !starved || !field.getKey().matches("(p\\d+|fastP\\d+)Micros|rounds|operations"))
                    .filter(field -> !BY_TODAYS_STATISTICS.contains(field.getKey()))
                    .forEach(field ->
                            assertHolds(today.path(field.getKey()), field.getValue(), path + "/" + field.getKey()));
        } else if (published.isArray()) {
            assertThat(today.size()).as(path).isEqualTo(published.size());
            IntStream.range(0, published.size())
                    .forEach(i -> assertHolds(today.get(i), published.get(i), path + "/" + i));
        } else if (published.isNumber()) {
            assertThat(today.asDouble(Double.NaN)).as(path).isCloseTo(published.asDouble(), withinPercentage(1e-6));
        } else {
            assertThat((Object) today).as(path).isEqualTo(published);
        }
    }

    static List<Path> published() {
        return Stream.of(
                        "../../results/published",
                        "src/test/resources/runs/format-1-published",
                        "src/test/resources/runs/format-2",
                        "src/test/resources/runs/format-3")
                .flatMap(parent -> Arrays.stream(new File(parent).listFiles(File::isDirectory)))
                .map(File::toPath)
                .sorted()
                .toList();
    }
}
