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
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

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
        assertThat(today.findValuesAsText("verdict")).isNotEmpty().isEqualTo(published.findValuesAsText("verdict"));
        assertThat(estimates(today)).containsExactly(estimates(published), within(1e-6));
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
