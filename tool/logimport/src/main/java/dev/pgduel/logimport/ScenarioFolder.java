package dev.pgduel.logimport;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.pgduel.api.BadInputException;
import dev.pgduel.logimport.script.Draft;
import dev.pgduel.logimport.script.Drafter;
import dev.pgduel.logimport.script.Names;
import dev.pgduel.results.input.ValueRows;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.setup.PlainSql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Writes the scripts, their values and the {@code scenario.yaml} of an import. Only their owner can read them. */
final class ScenarioFolder {
    private static final int LARGEST_WEIGHT = 999_999;

    /** Every measured JVM holds the values of all the files, so together they keep within the limits of one. */
    private static final double ROOM = 0.8;

    /** A script, with how often the log had it. */
    record Part(String name, long count, Drafter.Result result) {}

    private ScenarioFolder() {}

    static void requireEmpty(Path folder) {
        try (Stream<Path> files = Files.isDirectory(folder)
                ? Files.list(folder)
                : Stream.of(folder).filter(Files::exists)) {
            if (files.findAny().isPresent()) {
                throw new BadInputException(folder
                        + " is there already, and an import overwrites nothing. Give --out a new or empty folder.");
            }
        } catch (IOException e) {
            throw UnusableFileException.of("read", folder, e);
        }
    }

    /** Takes the most frequent first. */
    static List<Imported.Entry> write(Path folder, List<Part> parts, @Nullable Double perSecond, Copy copy) {
        long total = parts.stream().mapToLong(Part::count).sum();
        double scale = Math.min(1, LARGEST_WEIGHT / (double) parts.get(0).count);
        Map<String, String> files = new LinkedHashMap<>();
        Set<String> params = new LinkedHashSet<>();
        List<Imported.Entry> entries = new ArrayList<>();
        for (Part part : parts) {
            Draft draft = part.result.draft();
            // Half of the room is shared out evenly, so that a rare script has values too.
            double room = ROOM * (part.count / (double) total + 1.0 / parts.size()) / 2;
            Draft.Values values =
                    draft.values((long) (room * ValueRows.MOST_VALUES), (long) (room * ValueRows.MOST_CHARACTERS));
            files.put(
                    part.name + ".sql",
                    Stream.concat(
                                            Stream.of(
                                                    Numbers.percent(part.count / (double) total) + SqlSource.IMPORTED),
                                            draft.changes.stream())
                                    .map(line -> "-- " + Printable.oneLine(line) + "\n")
                                    .collect(joining())
                            + draft.script());
            if (!values.rows().isEmpty()) {
                files.put(part.name + ".csv", ValueRows.text(values.names(), values.rows()));
                params.add(String.join(",", values.names()) + "=csv:" + part.name + ".csv");
            }
            draft.generators.forEach((name, generator) -> params.add(name + "=" + generator));
            entries.add(new Imported.Entry(
                    part.name, Math.max(1, Math.round(scale * part.count)), part.count, List.copyOf(draft.changes)));
        }
        int numbers =
                parts.stream().mapToInt(part -> part.result.numbers()).max().orElse(0);
        files.put(
                "scenario.yaml",
                "# Made by pgduel import. The files beside this one hold real data.\nimported: true\ncontender: [spring-jdbc, spring-r2dbc, vertx]\n"
                        + (copy instanceof Copy.Private own ? setup(own, folder, files) : "")
                        + (perSecond == null
                                ? ""
                                : "rate: " + Math.max(1, Math.min(9_999_999, Math.round(perSecond))) + "\n")
                        + list(
                                "script",
                                entries.stream()
                                        .map(entry -> entry.name() + ".sql@" + entry.weight())
                                        .toList())
                        + list("param", params)
                        + list("define", numbers == 0 ? List.of() : List.of(Names.KEYS_PER_CALL + "=" + numbers)));
        files.put(".gitignore", "# These files hold real data from a log.\n*\n");
        create(folder, files);
        return entries;
    }

    /** A dump is named where it lies, since it may be large. */
    private static String setup(Copy.Private copy, Path folder, Map<String, String> files) {
        List<String> values = new ArrayList<>();
        for (PlainSql.Part part : copy.setup().parts()) {
            Path dump = part.file();
            String path = dump == null
                    ? "setup" + (values.isEmpty() ? "" : "-" + (values.size() + 1)) + ".sql"
                    : folder.toAbsolutePath()
                            .normalize()
                            .relativize(dump.toAbsolutePath().normalize())
                            .toString();
            if (dump == null) {
                files.put(path, part.text());
            }
            // A JSON string is a YAML one.
            values.add(TextNode.valueOf("@" + path).toString());
        }
        return "setup: " + (values.size() == 1 ? values.get(0) : values) + "\n";
    }

    /** Writes all the files, or leaves nothing behind. */
    private static void create(Path folder, Map<String, String> files) {
        boolean existed = Files.exists(folder);
        try {
            Files.createDirectories(folder);
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.writeString(
                        Files.createFile(
                                folder.resolve(file.getKey()),
                                PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"))),
                        file.getValue());
            }
        } catch (IOException e) {
            files.keySet()
                    .forEach(
                            name -> FileUtils.deleteQuietly(folder.resolve(name).toFile()));
            if (!existed) {
                FileUtils.deleteQuietly(folder.toFile());
            }
            throw UnusableFileException.of("write", folder, e);
        }
    }

    /** Every item is made of names that need no quotes. */
    private static String list(String key, Collection<String> items) {
        return items.isEmpty()
                ? ""
                : items.stream().map(item -> "  - " + item + "\n").collect(joining("", key + ":\n", ""));
    }
}
