package dev.pgduel.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgduel.format.Json;
import dev.pgduel.format.StoredRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The runs that are published, and those that a release has published, guard the format: each must open whole, and still give the figures that were published. */
class PublishedRunsTest {
    private static final Map<Path, Analysis> ANALYSES = new HashMap<>();

    private static Analysis analysis(Path folder) {
        return ANALYSES.computeIfAbsent(folder, absent -> Analysis.of(folder, null));
    }

    @ParameterizedTest
    @MethodSource("published")
    void opensWholeAndGivesItsPublishedVerdicts(Path folder) throws IOException {
        StoredRun run = StoredRun.read(folder);
        assertThat(run.turns()).hasSameSizeAs(Files.readAllLines(folder.resolve(StoredRun.TURNS)));
        assertThat(run.manifest().progress().finished()).isTrue();
        Analysis analysis = analysis(folder);
        JsonNode published = Json.MAPPER.readTree(folder.resolve("summary.json").toFile());
        JsonNode today = Json.MAPPER.readTree(analysis.print(Analysis.Format.JSON));
        assertThat(published.path("comparisons").size()
                        + published.path("faults").size())
                .isPositive();
        // Sentences may change, and a lead has the verdict of its comparison. Any other field must be there with its
        // value.
        published.findValues("overNext").forEach(next -> ((ObjectNode) next).remove(List.of("verdict", "moreRounds")));
        ((ObjectNode) published).remove(List.of("answer", "warnings"));
        assertHolds(today, published, "");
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
                        .matcher(Files.readString(Path.of("..", page)))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(analysis(Path.of("../results/published", block.group(1)))
                                .print(Analysis.Format.TEXT))
                        .contains(block.group(2)));
    }

    private static void assertHolds(JsonNode today, JsonNode published, String path) {
        if (published.isObject()) {
            published
                    .properties()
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

    @SuppressWarnings("StreamResourceLeak") // Closing the joined stream closes both.
    static List<Path> published() throws IOException {
        try (Stream<Path> folders = Stream.concat(
                Files.list(Path.of("../results/published")), Files.list(Path.of("src/test/resources/runs/format-2")))) {
            return folders.filter(Files::isDirectory).sorted().toList();
        }
    }
}
