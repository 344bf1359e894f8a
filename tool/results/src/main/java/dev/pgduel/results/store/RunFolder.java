package dev.pgduel.results.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/** Writes a run as it goes, so that whatever ends it leaves every finished turn readable. */
public final class RunFolder {
    private static final String LOCK = ".lock";

    private static final String SET_UP = ".set-up";

    private final Path path;

    private final boolean resumed;
    private final Set<String> kept = new HashSet<>();

    private RunFolder(Path path, boolean resumed) {
        this.path = path;
        this.resumed = resumed;
    }

    /** Takes a new or empty folder. Of two runs that name the same one, only one gets it. */
    public static RunFolder claim(Path path, String scenario) {
        try {
            if (!FileUtils.isEmptyDirectory(Files.createDirectories(path).toFile())) {
                throw new FileAlreadyExistsException(path.toString());
            }
            Files.createFile(path.resolve(StoredRun.TURNS));
            Files.writeString(path.resolve(StoredRun.SCENARIO), scenario);
            return new RunFolder(path, false);
        } catch (FileAlreadyExistsException e) {
            throw new UnusableFileException(
                    path + " is in use, and a run never overwrites. Give --out a new or empty folder.", e);
        } catch (IOException e) {
            throw UnusableFileException.of("write to", path, e);
        }
    }

    /** Takes the folder of a stored run, to add rounds to it. */
    public static RunFolder resume(Path path) {
        return new RunFolder(path, true);
    }

    public boolean isResumed() {
        return resumed;
    }

    /** Keeps any other pgduel from writing to the folder, until the lock is closed or this process ends. */
    public Closeable lock() {
        Path file = path.resolve(LOCK);
        try {
            FileChannel channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            if (channel.tryLock() == null) {
                channel.close();
                throw new UnusableFileException(
                        path + " holds a run that is still going. Wait for it to end, or stop it with Ctrl-C.");
            }
            return () -> {
                Files.deleteIfExists(file);
                channel.close();
            };
        } catch (IOException e) {
            throw UnusableFileException.of("write to", path, e);
        }
    }

    /** Whether the run's set-up has succeeded on the user's server, and has not been torn down. */
    public boolean isSetUp() {
        return Files.exists(path.resolve(SET_UP));
    }

    public void markSetUp(boolean inPlace) {
        try {
            Files.deleteIfExists(path.resolve(SET_UP));
            if (inPlace) {
                Files.createFile(path.resolve(SET_UP));
            }
        } catch (IOException e) {
            throw UnusableFileException.of("write to", path, e);
        }
    }

    /** Moves the turns of a round that was cut short to {@code raw/unfinished}, and returns those of the whole rounds. */
    public List<Turn> keepWholeRounds(int rounds) throws IOException {
        Predicate<Turn> which = turn -> turn.round() > rounds;
        List<Turn> all = RunFiles.lines(path.resolve(StoredRun.TURNS), Turn.class, "turn", turn -> Optional.empty())
                .values();
        List<Turn> left = all.stream().filter(which.negate()).toList();
        if (left.size() < all.size()) {
            appendLines(
                    raw("unfinished").resolve(StoredRun.TURNS).toString(),
                    all.stream().filter(which).toList());
        }
        replaceText(StoredRun.TURNS, lines(left));
        return left;
    }

    public Path path() {
        return path;
    }

    /** A folder for the tools' own output. */
    public Path raw(String name) throws IOException {
        return Files.createDirectories(path.resolve("raw").resolve(name)).toAbsolutePath();
    }

    /** Stores a copy of something that the user gave. */
    public void keep(String file, String text) throws IOException {
        FileUtils.write(path.resolve(file).toFile(), text, UTF_8);
        kept.add(file.split("/", 2)[0]);
    }

    public void append(Turn turn) throws IOException {
        appendLines(StoredRun.TURNS, List.of(turn));
    }

    /** Adds a line of JSON for each value, making the file if need be. */
    public void appendLines(String file, List<?> values) throws IOException {
        appendText(file, lines(values));
    }

    private static String lines(List<?> values) throws IOException {
        StringBuilder lines = new StringBuilder();
        for (Object value : values) {
            lines.append(Json.MAPPER.writeValueAsString(value)).append('\n');
        }
        return lines.toString();
    }

    public void appendText(String file, String text) throws IOException {
        Files.writeString(path.resolve(file), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    public void write(Manifest manifest) throws IOException {
        replace(StoredRun.MANIFEST, manifest);
    }

    public void replace(String file, Object value) throws IOException {
        replaceText(file, Json.pretty(value));
    }

    /** Writes a file in one step, so that no reader sees half of it. */
    public void replaceText(String file, String text) throws IOException {
        Path draft = Files.writeString(path.resolve(file + ".new"), text);
        Files.move(draft, path.resolve(file), StandardCopyOption.ATOMIC_MOVE);
    }

    /** Removes a run that was refused before it measured anything, so that its folder can be named again. */
    public void discard() {
        if (resumed) {
            return;
        }
        Stream.concat(
                        kept.stream(),
                        Stream.of(
                                "raw",
                                LOCK,
                                SET_UP,
                                FlameSlice.FOLDER,
                                StoredRun.MANIFEST,
                                StoredRun.SCENARIO,
                                StoredRun.TURNS,
                                FaultTrial.FILE))
                .forEach(name -> FileUtils.deleteQuietly(path.resolve(name).toFile()));
        path.toFile().delete(); // Only if it is empty now.
    }

    /** Whether a turn has been stored, or a leg begun. */
    public boolean holdsResults() {
        return path.resolve(StoredRun.TURNS).toFile().length() > 0
                || path.resolve(FaultTrial.FILE).toFile().length() > 0
                || Files.exists(path.resolve(SustainedRun.LEGS));
    }
}
