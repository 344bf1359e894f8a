package dev.pgduel.results.store;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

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

    public static boolean isRun(Path folder) {
        return Files.exists(folder.resolve(MANIFEST));
    }

    public static StoredRun read(Path folder) {
        if (!isRun(folder)) {
            throw new UnusableFileException(folder + " is not a run: it has no " + MANIFEST
                    + ". Name a run's own folder, such as results/jmh/<run id>.");
        }
        Manifest manifest = manifest(folder.resolve(MANIFEST), folder.resolve(SCENARIO));
        RunFiles.Lines<Turn> turns =
                RunFiles.lines(folder.resolve(TURNS), Turn.class, "turn", new TurnChecks(manifest)::fault);
        return new StoredRun(RunFiles.text(folder.resolve(SCENARIO)), manifest, turns.values(), turns.cutOff());
    }

    private static Manifest manifest(Path file, Path scenario) {
        try {
            JsonNode tree = Json.MAPPER.readTree(RunFiles.text(file));
            int format = tree.path("format").asInt();
            if (format < 1 || format > Manifest.FORMAT) {
                throw new UnusableFileException(file + " has format "
                        + tree.path("format").asText("none") + ", and this pgduel reads formats up to "
                        + Manifest.FORMAT + ". Use the pgduel that made it, or a newer one.");
            }
            Migration.complete((ObjectNode) tree, RunFiles.text(scenario));
            return Json.MAPPER.treeToValue(tree, Manifest.class);
        } catch (JacksonException e) {
            throw new UnusableFileException(
                    file + " is damaged (" + e.getOriginalMessage() + "). Restore it from a copy.", e);
        }
    }
}
