package dev.pgduel.engine.traffic;

import static java.util.stream.Collectors.joining;

import dev.pgduel.analysis.read.ValueRows;
import dev.pgduel.api.BadInputException;
import dev.pgduel.format.UnusableFileException;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Printable;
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
import org.jspecify.annotations.Nullable;

/** Writes the scripts, their values and the {@code scenario.yaml} of an import. Only their owner can read them. */
final class ScenarioFolder {
    private static final int LARGEST_WEIGHT = 999_999;

    /** Every measured JVM holds the values of all the files, so together they keep within the limits of one. */
    private static final double ROOM = 0.8;

    /** A script, with how often the log had it. */
    record Part(String name, long count, Rehearsal.Tried tried) {}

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
    static List<Imported.Entry> write(Path folder, List<Part> parts, @Nullable Double perSecond) {
        long total = parts.stream().mapToLong(Part::count).sum();
        double scale = Math.min(1, LARGEST_WEIGHT / (double) parts.get(0).count);
        Map<String, String> files = new LinkedHashMap<>();
        Set<String> params = new LinkedHashSet<>();
        List<Imported.Entry> entries = new ArrayList<>();
        for (Part part : parts) {
            Draft draft = part.tried.draft();
            // Half of the room is shared out evenly, so that a rare script has values too.
            double room = ROOM * (part.count / (double) total + 1.0 / parts.size()) / 2;
            Draft.Values values =
                    draft.values((long) (room * ValueRows.MOST_VALUES), (long) (room * ValueRows.MOST_CHARACTERS));
            files.put(
                    part.name + ".sql",
                    Stream.concat(
                                            Stream.of(Numbers.percent(part.count / (double) total) + " of the calls."),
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
                parts.stream().mapToInt(part -> part.tried.numbers()).max().orElse(0);
        files.put(
                "scenario.yaml",
                "# Made by pgduel import. The CSV files hold real data.\ncontender: [spring-jdbc, spring-r2dbc, vertx]\n"
                        + (perSecond == null
                                ? ""
                                : "rate: " + Math.max(1, Math.min(9_999_999, Math.round(perSecond))) + "\n")
                        + list(
                                "script",
                                entries.stream()
                                        .map(entry -> entry.name() + ".sql@" + entry.weight())
                                        .toList())
                        + list("param", params)
                        + list("define", numbers == 0 ? List.of() : List.of(KeyRepairs.KEYS_PER_CALL + "=" + numbers)));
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
            throw UnusableFileException.of("write", folder, e);
        }
        return entries;
    }

    /** Every item is made of names that need no quotes. */
    private static String list(String key, Collection<String> items) {
        return items.isEmpty()
                ? ""
                : items.stream().map(item -> "  - " + item + "\n").collect(joining("", key + ":\n", ""));
    }
}
