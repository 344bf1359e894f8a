package dev.pgduel.workload;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import dev.pgduel.workload.setup.PlainSql;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that drivers are to run, before the server has been consulted.
 *
 * @param setup what runs once before the first round
 * @param teardown what runs once at the end, however the run ends
 * @param isImported whether {@code pgduel import} made it, so that its values come from a log
 */
public record SqlWorkload(
        Source source, @Nullable PlainSql setup, @Nullable PlainSql teardown, boolean allowWrites, boolean isImported)
        implements WorkloadChoice {
    public static final String SCRIPTS = "scripts";

    /** Where the calls come from. */
    public sealed interface Source {}

    /** A {@code --workload}, with the rows of each call. */
    public record Named(BuiltInWorkload workload, int batch) implements Source {}

    /** A {@code --sql}, with the generators of its placeholders and the rows of each call. */
    public record Statement(Sql sql, List<String> params, int batch) implements Source {}

    /** One or more {@code --script}, with their variables, and the {@code --param} that some of those were read from. */
    public record Scripts(List<ParsedScript> scripts, Variables variables, List<String> params) implements Source {}

    public static SqlWorkload of(BuiltInWorkload workload) {
        return new SqlWorkload(new Named(workload, 1), null, null, false, false);
    }

    public boolean is(BuiltInWorkload workload) {
        return source instanceof Named named && named.workload == workload;
    }

    public boolean isUsersOwn() {
        return !(source instanceof Named);
    }

    @Override
    public WritePolicy writePolicy(boolean onPrivateServer) {
        if (isImported && !onPrivateServer) {
            return WritePolicy.IMPORTED_READ_ONLY;
        }
        if (allowWrites) {
            return WritePolicy.ALLOWED;
        }
        // An import has made its scripts for a server that holds nothing but the dump.
        return isImported && setup != null ? WritePolicy.PRIVATE_COPY : WritePolicy.READ_ONLY;
    }

    @Override
    public String name() {
        return source instanceof Named named ? named.workload.toString() : source instanceof Scripts ? SCRIPTS : "sql";
    }

    /** For scripts the words end with a checksum, which tells two runs' scripts apart. */
    @Override
    public String describe() {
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

    @Override
    public List<String> params() {
        return source instanceof Scripts own ? own.params : source instanceof Statement own ? own.params : List.of();
    }

    @Override
    public List<Map.Entry<String, Path>> privateFiles() {
        return scripts().stream()
                .flatMap(script -> importedFile(script).stream())
                .map(file -> Map.entry("its SQL in ", file))
                .toList();
    }

    /** The user's scripts, of which other kinds of workload have none. */
    public List<ParsedScript> scripts() {
        return source instanceof Scripts own ? own.scripts : List.of();
    }

    @Override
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
        texts.putAll(setUpChecksums());
        return texts;
    }

    /** The name of a script's copy in a run's folder. */
    public static String copyOf(ParsedScript script) {
        return SCRIPTS + "/" + script.name() + ".sql";
    }

    /** A script's own file, if it holds logged values and so is not copied. */
    public static Optional<Path> importedFile(ParsedScript script) {
        return script.source().isImported()
                ? Optional.of(Path.of(script.source().origin()))
                : Optional.empty();
    }
}
