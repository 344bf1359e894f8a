package dev.pgduel.engine.scenario;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.engine.script.ParsedScript;
import dev.pgduel.engine.script.PlainSql;
import dev.pgduel.engine.script.Variables;
import dev.pgduel.format.UnusableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The workload as the user asked for it, before the server has been consulted.
 *
 * @param setup what runs once before the first round
 * @param teardown what runs once at the end, however the run ends
 */
public record WorkloadChoice(
        Source source, @Nullable PlainSql setup, @Nullable PlainSql teardown, boolean allowWrites) {
    public static final String SCRIPTS = "scripts";
    public static final String SETUP = "setup.sql";
    public static final String TEARDOWN = "teardown.sql";
    private static final long LARGEST_CHECKED_BYTES = 64L << 20;

    /** Where the calls come from. */
    public sealed interface Source {}

    /** A {@code --workload}, with the rows of each call. */
    public record Named(BuiltInWorkload workload, int batch) implements Source {}

    /** A {@code --sql}, with the generators of its placeholders and the rows of each call. */
    public record Statement(Sql sql, List<String> params, int batch) implements Source {}

    /** One or more {@code --script}. */
    public record Scripts(List<ParsedScript> scripts, Variables variables) implements Source {}

    public static WorkloadChoice of(BuiltInWorkload workload) {
        return new WorkloadChoice(new Named(workload, 1), null, null, false);
    }

    public boolean is(BuiltInWorkload workload) {
        return source instanceof Named named && named.workload == workload;
    }

    public boolean isUsersOwn() {
        return !(source instanceof Named);
    }

    /** The workload in words. For scripts it ends with a checksum, which tells two runs' scripts apart. */
    public String describe() {
        if (source instanceof Scripts own) {
            return "scripts: "
                    + own.scripts.stream()
                            .map(script -> script.name() + "@" + script.weight())
                            .collect(joining(", ")) + " (checksum "
                    + DigestUtils.sha256Hex(new TreeMap<>(files()).toString() + own.variables.defines())
                            .substring(0, 8) + ")";
        }
        return source instanceof Statement own
                ? inBatches(own.sql.numbered().strip(), own.batch)
                : inBatches(((Named) source).workload.describe(), ((Named) source).batch);
    }

    public static String inBatches(String what, int batch) {
        return batch > 1 ? what + ", in batches of " + batch : what;
    }

    /** Everything that the calls depend on, by name. A file of values stands for its content. */
    Map<String, Object> inputs() {
        Object values = List.of();
        if (source instanceof Scripts own) {
            values = own.variables;
        } else if (source instanceof Statement own) {
            values = own.params.stream()
                    .map(param ->
                            param.startsWith("csv:") ? checksum(Path.of(param.substring("csv:".length()))) : param)
                    .toList();
        }
        return Map.of("its SQL", List.of(describe(), files()), "its values", values);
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

    /** The user's SQL, by the names that it has in a run's folder. */
    public Map<String, String> files() {
        Map<String, String> files = new LinkedHashMap<>();
        if (source instanceof Scripts own) {
            own.scripts.forEach(
                    script -> files.put(storedAs(script), script.source().text()));
        }
        Optional.ofNullable(setup).ifPresent(sql -> files.put(SETUP, sql.text()));
        Optional.ofNullable(teardown).ifPresent(sql -> files.put(TEARDOWN, sql.text()));
        return files;
    }

    public static String storedAs(ParsedScript script) {
        return SCRIPTS + "/" + script.name() + ".sql";
    }
}
