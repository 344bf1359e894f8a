package dev.pgduel.analysis.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.analysis.Json;
import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.UnusableFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.input.BOMInputStream;

/**
 * A run as its folder holds it.
 *
 * @param scenario the text of {@code scenario.yaml}
 * @param cutOff whether {@code turns.jsonl} ends in the middle of a line
 */
public record StoredRun(String scenario, Manifest manifest, List<Turn> turns, boolean cutOff) {
    public static final String SCENARIO = "scenario.yaml";
    public static final String MANIFEST = "manifest.json";
    public static final String TURNS = "turns.jsonl";
    private static final long LARGEST_FILE_BYTES = 128L << 20;

    public static boolean isRun(Path folder) {
        return Files.exists(folder.resolve(MANIFEST));
    }

    public static StoredRun read(Path folder) {
        if (!isRun(folder)) {
            throw new UnusableFileException(folder + " is not a run: it has no " + MANIFEST
                    + ". Name a run's own folder, such as results/jmh/<run id>.");
        }
        Manifest manifest = manifest(folder.resolve(MANIFEST));
        Path file = folder.resolve(TURNS);
        List<String> lines = text(file).lines().toList();
        List<Turn> turns = new ArrayList<>();
        boolean cutOff = false;
        for (int i = 0; i < lines.size(); i++) {
            try {
                if (!lines.get(i).isBlank()) {
                    Turn turn = Json.MAPPER.readValue(lines.get(i), Turn.class);
                    if (turn == null
                            || turn.nanos() <= 0
                            || turn.fastLatencyMicros().getTotalCount()
                                    > turn.latencyMicros().getTotalCount()) {
                        throw new IllegalArgumentException("its figures disagree");
                    }
                    turns.add(turn);
                }
            } catch (IOException | IllegalArgumentException e) {
                if (i < lines.size() - 1) {
                    throw new UnusableFileException(
                            "Line " + (i + 1) + " of " + file
                                    + " is not a turn. Restore the file, or delete that line.",
                            e);
                }
                cutOff = true;
            }
        }
        return new StoredRun(text(folder.resolve(SCENARIO)), manifest, turns, cutOff);
    }

    private static Manifest manifest(Path file) {
        try {
            JsonNode tree = Json.MAPPER.readTree(text(file));
            int format = tree.path("format").asInt();
            if (format < 1 || format > Manifest.FORMAT) {
                throw new UnusableFileException(
                        file + " has format " + tree.path("format").asText("none") + ", and this pgduel reads format "
                                + Manifest.FORMAT + ". Use the pgduel that made it, or a newer one.");
            }
            return Json.MAPPER.treeToValue(tree, Manifest.class);
        } catch (JacksonException e) {
            throw new UnusableFileException(
                    file + " is damaged (" + e.getOriginalMessage() + "). Restore it from a copy.", e);
        }
    }

    private static String text(Path file) {
        try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
            if (Files.size(file) > LARGEST_FILE_BYTES) {
                throw new UnusableFileException(
                        file + " is over the limit of " + Numbers.megabytes(LARGEST_FILE_BYTES) + " for a run's file.");
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }
}
