package dev.pgduel.format;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Writes a run as it goes, so that whatever ends it leaves every finished turn readable. */
public final class RunFolder {
    private final Path path;

    private RunFolder(Path path) {
        this.path = path;
    }

    /** Takes a new or empty folder. Of two runs that name the same one, only one gets it. */
    public static RunFolder claim(Path path, String scenario) {
        try {
            if (!FileUtils.isEmptyDirectory(Files.createDirectories(path).toFile())) {
                throw new FileAlreadyExistsException(path.toString());
            }
            Files.createFile(path.resolve(StoredRun.TURNS));
            Files.writeString(path.resolve(StoredRun.SCENARIO), scenario);
            return new RunFolder(path);
        } catch (FileAlreadyExistsException e) {
            throw new UnusableFileException(
                    path + " is in use, and a run never overwrites. Give --out a new or empty folder.", e);
        } catch (IOException e) {
            throw UnusableFileException.of("write to", path, e);
        }
    }

    public Path path() {
        return path;
    }

    /** A folder for the tools' own output. */
    public Path raw(String name) throws IOException {
        return Files.createDirectories(path.resolve("raw").resolve(name)).toAbsolutePath();
    }

    public void append(Turn turn) throws IOException {
        appendLines(StoredRun.TURNS, List.of(turn));
    }

    /** Adds a line of JSON for each value, making the file if need be. */
    public void appendLines(String file, List<?> values) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (Object value : values) {
            lines.append(Json.MAPPER.writeValueAsString(value)).append('\n');
        }
        appendText(file, lines.toString());
    }

    public void appendText(String file, String text) throws IOException {
        Files.writeString(path.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    public void write(Manifest manifest) throws IOException {
        replace(StoredRun.MANIFEST, manifest);
    }

    /** Writes a JSON file in one step, so that no reader sees half of it. */
    public void replace(String file, Object value) throws IOException {
        Path draft = Files.writeString(path.resolve(file + ".new"), Json.pretty(value));
        Files.move(draft, path.resolve(file), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes a run that was refused before it measured anything, so that its folder can be named again. */
    public void discard() {
        Stream.of("raw", FlameSlice.FOLDER, StoredRun.MANIFEST, StoredRun.SCENARIO, StoredRun.TURNS)
                .forEach(name -> FileUtils.deleteQuietly(path.resolve(name).toFile()));
        path.toFile().delete(); // Only if it is empty now.
    }

    /** Whether a turn has been stored, or a leg begun. */
    public boolean holdsResults() {
        return path.resolve(StoredRun.TURNS).toFile().length() > 0 || Files.exists(path.resolve(SustainedRun.LEGS));
    }
}
