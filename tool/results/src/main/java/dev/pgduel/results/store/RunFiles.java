package dev.pgduel.results.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.commons.io.input.BOMInputStream;

/** Reads the files of a run's folder. */
final class RunFiles {
    private static final long LARGEST_BYTES = 128L << 20;

    private RunFiles() {}

    /** The values of a file of JSON lines, and whether it ends in the middle of one. */
    record Lines<T>(List<T> values, boolean cutOff) {}

    /** A last line that is not whole was being written when the run ended. Any other fault is damage. */
    static <T> Lines<T> lines(Path file, Class<T> type, String noun, Function<T, Optional<String>> fault) {
        List<T> values = new ArrayList<>();
        Iterator<String> lines = text(file).lines().iterator();
        for (int number = 1; lines.hasNext(); number++) {
            String line = lines.next();
            try {
                if (!line.isBlank()) {
                    T value = Json.MAPPER
                            .readerFor(type)
                            .with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
                            .readValue(line);
                    Optional<String> wrong = value == null ? Optional.of("it is empty") : fault.apply(value);
                    if (wrong.isPresent()) {
                        throw new UnusableFileException("Line " + number + " of " + file + " is not a " + noun
                                + " of this run: " + wrong.get() + ". Restore the file, or delete that line.");
                    }
                    values.add(value);
                }
            } catch (IOException | IllegalArgumentException e) {
                if (lines.hasNext()) {
                    throw new UnusableFileException(
                            "Line " + number + " of " + file + " is not a " + noun
                                    + ". Restore the file, or delete that line.",
                            e);
                }
                return new Lines<>(values, true);
            }
        }
        return new Lines<>(values, false);
    }

    static String text(Path file) {
        try (InputStream in = BOMInputStream.builder().setPath(file).get()) {
            if (Files.size(file) > LARGEST_BYTES) {
                throw new UnusableFileException(
                        file + " is over the limit of " + Numbers.megabytes(LARGEST_BYTES) + " for a run's file.");
            }
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }
}
