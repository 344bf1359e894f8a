package dev.pgduel.analysis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.format.Json;
import dev.pgduel.format.StoredRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The published runs guard the format: each must open whole, and still give the figures that were published. */
class PublishedRunsTest {
    @ParameterizedTest
    @MethodSource("published")
    void opensWholeAndGivesItsPublishedVerdicts(Path folder) throws IOException {
        StoredRun run = StoredRun.read(folder);
        assertThat(run.turns()).hasSameSizeAs(Files.readAllLines(folder.resolve(StoredRun.TURNS)));
        assertThat(run.manifest().progress().finished()).isTrue();
        Analysis analysis = Analysis.of(folder, null);
        JsonNode published = Json.MAPPER.readTree(folder.resolve("summary.json").toFile());
        JsonNode today = Json.MAPPER.readTree(analysis.print(Analysis.Format.JSON));
        assertThat(published.path("comparisons").size()
                        + published.path("faults").size())
                .isPositive();
        assertThat(today.findValuesAsText("verdict")).isEqualTo(published.findValuesAsText("verdict"));
        assertThat(today.path("faults")).isEqualTo(published.path("faults"));
        assertThat(estimates(today)).containsExactly(estimates(published), within(1e-6));
    }

    /** A page quotes a run in a block whose opening names it. The test above ties that run's text to its summary.json. */
    @ParameterizedTest
    @ValueSource(strings = {"README.md", "docs/measurements.md"})
    void everyQuotedScreenIsThatOfItsRun(String page) throws IOException {
        assertThat(Pattern.compile("(?s)```text title=\"([\\w-]+)\"\n(.*?)```")
                        .matcher(Files.readString(Path.of("..", page)))
                        .results())
                .isNotEmpty()
                .allSatisfy(block -> assertThat(Analysis.of(Path.of("../results/published", block.group(1)), null)
                                .print(Analysis.Format.TEXT))
                        .contains(block.group(2)));
    }

    private static double[] estimates(JsonNode summary) {
        return summary.findValues("estimate").stream()
                .mapToDouble(JsonNode::asDouble)
                .toArray();
    }

    static List<Path> published() throws IOException {
        try (Stream<Path> folders = Files.list(Path.of("../results/published"))) {
            return folders.filter(Files::isDirectory).sorted().toList();
        }
    }
}
