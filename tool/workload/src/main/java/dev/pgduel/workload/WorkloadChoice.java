package dev.pgduel.workload;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.PlainSql;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The workload as the user asked for it, before the server has been consulted.
 *
 * @param setup what runs once before the first round
 * @param teardown what runs once at the end, however the run ends
 * @param isImported whether {@code pgduel import} made it, so that its values come from a log
 */
public record WorkloadChoice(
        Source source, @Nullable PlainSql setup, @Nullable PlainSql teardown, boolean allowWrites, boolean isImported) {
    public static final String SCRIPTS = "scripts";
    public static final String SETUP = "setup.sql";

    /** A {@code --param} that names a file of values: what stands before the path, and the path. */
    public static final Pattern VALUES_FILE = Pattern.compile("^((?:[^:=]+=)?csv:)(.+)");

    private static final long LARGEST_CHECKED_BYTES = (long) PlainSql.MOST_MEGABYTES << 20;

    /** Where the calls come from. */
    public sealed interface Source {}

    /** A {@code --workload}, with the rows of each call. */
    public record Named(BuiltInWorkload workload, int batch) implements Source {}

    /** A {@code --sql}, with the generators of its placeholders and the rows of each call. */
    public record Statement(Sql sql, List<String> params, int batch) implements Source {}

    /** One or more {@code --script}, with their variables, and the {@code --param} that some of those were read from. */
    public record Scripts(List<ParsedScript> scripts, Variables variables, List<String> params) implements Source {}

    /** The {@code --requests} for the user's own service. They may hold secrets, so a run keeps only their file's name and checksum. */
    public record Requests(Path file, List<Request> requests, Variables variables, List<String> params)
            implements Source {}

    public static WorkloadChoice of(BuiltInWorkload workload) {
        return new WorkloadChoice(new Named(workload, 1), null, null, false, false);
    }

    public boolean is(BuiltInWorkload workload) {
        return source instanceof Named named && named.workload == workload;
    }

    public boolean isUsersOwn() {
        return !(source instanceof Named);
    }

    public WorkloadChoice asImported() {
        return new WorkloadChoice(source, setup, teardown, allowWrites, true);
    }

    /** Whether the errors of its calls are stored without their text, which may quote a logged value, or a set-up's code or rows. */
    public boolean hidesErrorText() {
        return isImported || setup != null;
    }

    /** Decides what this workload may change, on a private server or on the user's own. */
    public WritePolicy writePolicy(boolean onPrivateServer) {
        if (isImported && !onPrivateServer) {
            return WritePolicy.IMPORTED_READ_ONLY;
        }
        if (allowWrites) {
            return WritePolicy.ALLOWED;
        }
        // A service writes as it likes, and an import has made its scripts for a server that holds nothing but the
        // dump.
        return onPrivateServer && (source instanceof Requests || (isImported && setup != null))
                ? WritePolicy.PRIVATE_COPY
                : WritePolicy.READ_ONLY;
    }

    /** The workload in words. For scripts it ends with a checksum, which tells two runs' scripts apart. */
    public String describe() {
        if (source instanceof Requests own) {
            return "requests: "
                    + own.requests.stream()
                            .map(request -> request.name() + "@" + request.weight())
                            .collect(joining(", "));
        }
        if (source instanceof Scripts own) {
            return "scripts: "
                    + own.scripts.stream()
                            .map(script -> script.name() + "@" + script.weight())
                            .collect(joining(", ")) + " (checksum "
                    + DigestUtils.sha256Hex(new TreeMap<>(allSql()).toString() + own.variables.defines())
                            .substring(0, 8)
                    + ")";
        }
        return source instanceof Statement own
                ? inBatches(own.sql.numbered().strip(), own.batch)
                : inBatches(((Named) source).workload.describe(), ((Named) source).batch);
    }

    public static String inBatches(String what, int batch) {
        return batch > 1 ? what + ", in batches of " + batch : what;
    }

    /** Everything that the calls depend on, by name, apart from what its {@link #namedFiles} hold. */
    public Map<String, Object> inputs() {
        return Map.of(
                "its SQL",
                List.of(describe(), allSql()),
                "its values",
                params().stream()
                        .map(param -> VALUES_FILE.matcher(param).replaceFirst("$1"))
                        .toList());
    }

    private List<String> params() {
        if (source instanceof Requests own) {
            return own.params;
        }
        return source instanceof Scripts own ? own.params : source instanceof Statement own ? own.params : List.of();
    }

    /** The SHA-256 of each file that holds the user's data, by its name. A run keeps these, and no copy of the files. */
    public Map<String, String> namedFiles() {
        Stream<Path> values = params().stream()
                .map(VALUES_FILE::matcher)
                .filter(Matcher::matches)
                .map(param -> Path.of(param.group(2)));
        Stream<Path> sql = Stream.concat(
                scripts().stream().flatMap(script -> importedFile(script).stream()),
                Stream.of(setup, teardown).flatMap(Stream::ofNullable).flatMap(each -> each.file().stream()));
        Map<String, String> checksums = new TreeMap<>();
        BiConsumer<String, Path> add = (what, file) ->
                checksums.merge(what + file.getFileName(), checksum(file), (one, other) -> one + " " + other);
        values.forEach(file -> add.accept("its values in ", file));
        sql.forEach(file -> add.accept("its SQL in ", file));
        if (source instanceof Requests own) {
            add.accept("its requests in ", own.file);
        }
        return checksums;
    }

    /** The user's scripts, of which other kinds of workload have none. */
    public List<ParsedScript> scripts() {
        return source instanceof Scripts own ? own.scripts : List.of();
    }

    private static String checksum(Path file) {
        try {
            // A larger file is refused as soon as it is read, and a device has no end.
            return !Files.isRegularFile(file) || Files.size(file) > LARGEST_CHECKED_BYTES
                    ? ""
                    : new DigestUtils("SHA-256").digestAsHex(file);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }

    /** The scripts that a run keeps a copy of, by the names that they have in the run's folder. */
    public Map<String, String> copies() {
        return isImported ? Map.of() : scriptTexts();
    }

    private Map<String, String> scriptTexts() {
        Map<String, String> texts = new LinkedHashMap<>();
        scripts().forEach(script -> texts.put(copyOf(script), script.source().text()));
        return texts;
    }

    /** All the SQL, of which a run keeps a checksum. */
    private Map<String, String> allSql() {
        Map<String, String> texts = scriptTexts();
        Optional.ofNullable(setup).ifPresent(sql -> texts.put(SETUP, sql.text()));
        Optional.ofNullable(teardown).ifPresent(sql -> texts.put("teardown.sql", sql.text()));
        return texts;
    }

    private static String copyOf(ParsedScript script) {
        return SCRIPTS + "/" + script.name() + ".sql";
    }

    private static Optional<Path> importedFile(ParsedScript script) {
        return script.source().isImported()
                ? Optional.of(Path.of(script.source().origin()))
                : Optional.empty();
    }

    /** Where a stored scenario finds a script: at its copy, or in full where it holds logged values. */
    public static String storedAs(ParsedScript script) {
        return importedFile(script).map(WorkloadChoice::inFull).orElse(copyOf(script));
    }

    private static String inFull(Path file) {
        return file.toAbsolutePath().normalize().toString();
    }
}
