package dev.pgduel.workload;

import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.workload.script.WritePolicy;
import dev.pgduel.workload.setup.PlainSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** What a run sends, as the user asked for it: SQL for drivers, or requests for a service. */
public interface WorkloadChoice {
    /** Matches a {@code --param} that names a file of values. Its groups are what stands before the path, and the path. */
    Pattern VALUES_FILE = Pattern.compile("^((?:[^:=]+=)?csv:)(.+)");

    /** The name of a built-in workload, or else {@code sql}, {@code scripts} or {@code requests}. */
    String name();

    /** The workload in words. */
    String describe();

    /** The SQL that runs once before the first round. */
    @Nullable
    PlainSql setup();

    /** The SQL that runs once at the end, however the run ends. */
    @Nullable
    PlainSql teardown();

    boolean allowWrites();

    /** Decides what this workload may change, on a private server or on the user's own. */
    WritePolicy writePolicy(boolean onPrivateServer);

    /** Each {@code --param}, as the user wrote it. */
    List<String> params();

    /** The files that hold its calls and that a run keeps no copy of, each with the words that introduce its name. */
    List<Map.Entry<String, Path>> privateFiles();

    /** The files that a run keeps a copy of, by the names that they have in the run's folder. */
    default Map<String, String> copies() {
        return Map.of();
    }

    /** Whether {@code pgduel import} made it, so that its values come from a log. */
    default boolean isImported() {
        return false;
    }

    /** Whether the errors of its calls are stored without their text, which may quote a logged value, or a set-up's code or rows. */
    default boolean hidesErrorText() {
        return isImported() || setup() != null;
    }

    /** A checksum of the set-up and of the tear-down, by name. */
    default Map<String, String> setUpChecksums() {
        Map<String, String> texts = new LinkedHashMap<>();
        Optional.ofNullable(setup()).ifPresent(sql -> texts.put("setup", sql.checksum()));
        Optional.ofNullable(teardown()).ifPresent(sql -> texts.put("teardown", sql.checksum()));
        return texts;
    }

    /** Everything that the calls depend on, by name, apart from what its {@link #namedFiles} hold. */
    default Map<String, Object> inputs() {
        return Map.of(
                "its SQL",
                List.of(describe(), setUpChecksums()),
                "its values",
                params().stream()
                        .map(param -> VALUES_FILE.matcher(param).replaceFirst("$1"))
                        .toList());
    }

    /** The SHA-256 of each file that holds the user's data, by its name. A run keeps these, and no copy of the files. */
    default Map<String, String> namedFiles() {
        List<Map.Entry<String, Path>> files = new ArrayList<>(privateFiles());
        params().stream()
                .map(VALUES_FILE::matcher)
                .filter(Matcher::matches)
                .forEach(param -> files.add(Map.entry("its values in ", Path.of(param.group(2)))));
        Stream.of(setup(), teardown())
                .flatMap(Stream::ofNullable)
                .flatMap(each -> each.files().stream())
                .forEach(file -> files.add(Map.entry("its SQL in ", file)));
        Map<String, String> checksums = new TreeMap<>();
        files.forEach(file -> checksums.merge(
                file.getKey() + file.getValue().getFileName(),
                checksum(file.getValue()),
                (one, other) -> one + " " + other));
        return checksums;
    }

    private static String checksum(Path file) {
        try {
            // A device has no end.
            return !Files.isRegularFile(file) ? "" : new DigestUtils("SHA-256").digestAsHex(file);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }
}
