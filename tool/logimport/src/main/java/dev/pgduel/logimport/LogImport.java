package dev.pgduel.logimport;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.logimport.log.LogFiles;
import dev.pgduel.logimport.script.Drafter;
import dev.pgduel.logimport.script.Names;
import dev.pgduel.logimport.script.Rehearsal;
import dev.pgduel.logimport.traffic.Call;
import dev.pgduel.logimport.traffic.Kinds;
import dev.pgduel.logimport.traffic.LeftOuts;
import dev.pgduel.logimport.traffic.Load;
import dev.pgduel.logimport.traffic.Shape;
import dev.pgduel.logimport.traffic.Traffic;
import dev.pgduel.results.text.Printable;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pgduel import} was asked for.
 *
 * @param prefix the server's {@code log_line_prefix}, if the user gave it
 * @param database if given, only this database's statements are taken, and likewise for the user
 */
public record LogImport(
        List<Path> logs,
        @Nullable String prefix,
        Path out,
        Copy copy,
        @Nullable String database,
        @Nullable String user,
        int mostScripts) {

    public Imported run() {
        ScenarioFolder.requireEmpty(out);
        LogFiles log = new LogFiles(logs, prefix);
        if (copy instanceof Copy.Existing existing) {
            // This logs in first, since a wrong password should not wait for a large log.
            Database reading = forReading(existing.database());
            return rehearse(log, Traffic.read(log, database, user), reading, false);
        }
        Traffic traffic = Traffic.read(log, database, user);
        if (copy instanceof Copy.Private own) {
            try (PrivateServer server = PrivateServer.start()) {
                own.setup().run(server.database(), true);
                return rehearse(log, traffic, server.database(), true);
            }
        }
        return write(log, traffic, new Drafter.WithoutServer(traffic.hasMillis()));
    }

    /** A pooler would pass a read-only session on to its other clients. Each transaction of a rehearsal is read-only too. */
    private static Database forReading(Database server) {
        try (ServerSession session = ServerSession.open(server)) {
            return session.isPooled() ? server : server.readOnly();
        }
    }

    Imported rehearse(LogFiles log, Traffic traffic, Database server, boolean isPrivate) {
        try (ServerSession session = ServerSession.open(server);
                ScratchFolder scratch = new ScratchFolder()) {
            return write(log, traffic, new Rehearsal(session, isPrivate, traffic, scratch.path()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Imported write(LogFiles log, Traffic traffic, Drafter drafter) {
        List<Kinds.Kind> kinds = traffic.kinds.all();
        Map<String, Long> byDatabase = kinds.stream()
                .collect(groupingBy(
                        kind -> kind.longest().database(), TreeMap::new, Collectors.summingLong(Kinds.Kind::count)));
        String busiest = byDatabase.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
        List<ScenarioFolder.Part> parts = draft(kinds, busiest, traffic, drafter);
        List<LeftOuts.Entry> leftOut = traffic.leftOut.entries();
        long covered = parts.stream().mapToLong(ScenarioFolder.Part::count).sum();
        requireEnough(covered, leftOut, log);
        Optional<Load.Rates> rates = traffic.rates(busiest);
        Double peak = rates.map(Load.Rates::peakPerSecond).orElse(null);
        boolean writes = parts.stream().anyMatch(part -> part.result().writes());
        List<String> notes = new ArrayList<>(log.notes());
        if (byDatabase.containsKey("")) {
            notes.add("The log cannot tell databases apart, so the statements of all are taken as one service's."
                    + " If the server has several, log with log_line_prefix = '%m [%p] %u@%d '.");
        }
        notes.addAll(notesOnTiming(traffic, rates.isPresent()));
        notes.addAll(notesOnTrial(writes));
        notes.add("The scenario's files hold real data from the log, and perhaps passwords. Only you can read them.");
        return new Imported(
                covered
                        + leftOut.stream()
                                .mapToLong(LeftOuts.Entry::transactions)
                                .sum(),
                covered,
                rates.map(Load.Rates::perSecond).orElse(null),
                peak,
                rates.map(Load.Rates::busyConnections).orElse(null),
                ScenarioFolder.write(out, parts, peak, copy),
                leftOut,
                writes,
                notes);
    }

    /** Makes a script of each kind that can have one, and counts the others as left out. */
    private List<ScenarioFolder.Part> draft(List<Kinds.Kind> kinds, String busiest, Traffic traffic, Drafter drafter) {
        List<ScenarioFolder.Part> parts = new ArrayList<>();
        Names names = new Names();
        for (Kinds.Kind kind : kinds) {
            Call longest = kind.longest();
            String reason = null;
            if (!longest.database().isEmpty()
                    && !busiest.isEmpty()
                    && !longest.database().equals(busiest)) {
                reason = "it ran in the database " + longest.database() + ", which --database would choose";
            } else if (traffic.kinds.isShortened(kind)) {
                reason = LeftOuts.SHORTENED;
            } else if (parts.size() == mostScripts) {
                reason = "a scenario holds the " + mostScripts + " most frequent scripts";
            } else {
                try {
                    Drafter.Result result = drafter.of(List.copyOf(kind.sample), names);
                    names = result.draft().names;
                    long covered = kind.count();
                    for (Map.Entry<String, Double> dropped :
                            result.draft().droppedShares().entrySet()) {
                        long transactions = Math.min(covered - 1, Math.round(dropped.getValue() * kind.count()));
                        traffic.leftOut.add(longest.main(), dropped.getKey(), transactions);
                        covered -= transactions;
                    }
                    parts.add(new ScenarioFolder.Part(name(longest, parts), covered, result));
                } catch (BadInputException e) {
                    reason = String.valueOf(e.getMessage());
                }
            }
            if (reason != null) {
                traffic.leftOut.add(longest.main(), Printable.oneLine(reason), kind.count());
            }
            kind.sample.clear();
        }
        return parts;
    }

    private static void requireEnough(long covered, List<LeftOuts.Entry> leftOut, LogFiles log) {
        long lacking = leftOut.stream()
                .filter(each ->
                        Set.of(LeftOuts.NO_PARAMETERS, LeftOuts.SHORTENED).contains(each.reason()))
                .mapToLong(LeftOuts.Entry::transactions)
                .sum();
        if (covered == 0 || lacking > covered) {
            throw new BadInputException((covered == 0
                            ? "No transaction of the log can"
                            : "Most transactions of the log cannot")
                    + " become a script, so nothing was written."
                    + leftOut.stream()
                            .limit(5)
                            .map(each -> "\n  " + each.statement() + "\n    Left out, because "
                                    + (each.statements() == null ? "" : "it is ") + each.reason() + ".")
                            .collect(joining())
                    + log.notes().stream().map(note -> "\n" + note).collect(joining()));
        }
    }

    /** Named after its first write, or else its first query, and after more of its tables where that name is taken. */
    private static String name(Call call, List<ScenarioFolder.Part> parts) {
        Shape.Action main = call.main().action();
        List<String> subjects = Stream.concat(
                        Stream.of(main),
                        call.statements().stream()
                                .map(statement -> statement.shape().action()))
                .map(Shape.Action::subject)
                .filter(subject -> !subject.isEmpty())
                .distinct()
                .toList();
        Function<Integer, String> named =
                count -> Stream.concat(Stream.of(main.verb()), subjects.stream().limit(count))
                                .collect(joining("-"))
                        + (call.end().equals("rollback") ? "-rollback" : "");
        return Stream.concat(
                        Stream.of(1, 2).map(named),
                        Stream.iterate(2, number -> number + 1).map(number -> named.apply(1) + "-" + number))
                .filter(name -> parts.stream().noneMatch(part -> part.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    private static List<String> notesOnTiming(Traffic traffic, boolean hasRate) {
        if (!hasRate) {
            return List.of(
                    "The log gives no rate, so the scenario has none. Give --rate, or add %m to log_line_prefix.");
        }
        List<String> notes = new ArrayList<>();
        if (!traffic.hasMillis()) {
            notes.add("The log's clock has whole seconds, so each pause is a mean, and short ones are lost."
                    + " With %m in log_line_prefix, every call keeps its own.");
        }
        if (!traffic.hasDurations()) {
            notes.add("The log has no durations, so each pause also holds the time of the statement before it, and the"
                    + " busy connections are too few. Set log_min_duration_statement = 0.");
        }
        notes.add(
                "A replay shows the pool that this SQL needs at least, and never a pool to deploy. A log cannot show a"
                        + " connection that is held between transactions, or two that one request holds at once.");
        return notes;
    }

    private List<String> notesOnTrial(boolean writes) {
        if (copy instanceof Copy.None) {
            return List.of("Nothing was proved or tried, because there was no database to ask"
                    + (writes
                            ? ", and an insert may collide with its own rows. Import again with --setup @dump.sql."
                            : ". Import again with --setup @dump.sql, or with --db and a copy of the database."));
        }
        return writes
                ? List.of(
                        "Each script was tried alone. Deadlocks between scripts, and values that run out, such as stock, show only in a run.")
                : List.of();
    }
}
