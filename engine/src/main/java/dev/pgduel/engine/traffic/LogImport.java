package dev.pgduel.engine.traffic;

import static java.util.stream.Collectors.joining;

import dev.pgduel.analysis.read.ServerLog;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Passwords;
import dev.pgduel.format.text.Printable;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What {@code pgduel import} was asked for.
 *
 * @param copy the database to try the scripts on, if there is one
 * @param database if given, only this database's statements are taken, and likewise for the user
 */
public record LogImport(
        List<Path> logs,
        Path out,
        @Nullable Database copy,
        boolean allowWrites,
        @Nullable String database,
        @Nullable String user,
        int mostScripts) {

    public Imported run() {
        ScenarioFolder.requireEmpty(out);
        List<ServerLog> files = logs.stream()
                .map(Path::normalize)
                .distinct()
                .map(ServerLog::of)
                .sorted(Comparator.comparing(ServerLog::startMillis))
                .toList();
        if (copy == null) {
            return write(read(files), null);
        }
        // A wrong password should not wait for a large log.
        ServerSession.open(copy).close();
        Kinds kinds = read(files);
        try (ServerSession session = ServerSession.open(copy);
                ScratchFolder scratch = new ScratchFolder()) {
            return write(kinds, new Rehearsal(session, allowWrites, scratch.path()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Kinds read(List<ServerLog> files) {
        Kinds kinds = new Kinds();
        LogSettings settings = new LogSettings();
        Sessions sessions = new Sessions(kinds, settings, database, user);
        files.forEach(file -> file.read(sessions::take));
        sessions.finish();
        settings.check();
        return kinds;
    }

    private Imported write(Kinds kinds, @Nullable Rehearsal rehearsal) {
        List<Kinds.Kind> all = kinds.all();
        String busiest = all.stream()
                .collect(Collectors.groupingBy(
                        kind -> kind.longest().database(), TreeMap::new, Collectors.summingLong(kind -> kind.count)))
                .entrySet()
                .stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse("");
        List<ScenarioFolder.Part> parts = new ArrayList<>();
        Set<String> names = Set.of(
                "client_id", "scale", "random_seed", "default_seed", KeyRepairs.CALL_NUMBER, KeyRepairs.KEYS_PER_CALL);
        long ofOthers = 0;
        for (Kinds.Kind kind : all) {
            String own = kind.longest().database();
            boolean isOthers = !own.isEmpty() && !busiest.isEmpty() && !own.equals(busiest);
            ofOthers += isOthers ? kind.count : 0;
            String reason = isOthers
                    ? "it ran in the database " + Printable.oneLine(own) + ", which --database would choose"
                    : kinds.isShortened(kind)
                            ? Kinds.SHORTENED
                            : parts.size() == mostScripts
                                    ? "a scenario holds the " + mostScripts + " most frequent scripts"
                                    : null;
            if (reason == null) {
                try {
                    Rehearsal.Tried tried = draft(kind, names, rehearsal);
                    names = tried.draft().names;
                    parts.add(new ScenarioFolder.Part(name(kind, parts), kind.count, tried));
                } catch (BadInputException e) {
                    reason = Printable.oneLine(Passwords.hide(String.valueOf(e.getMessage())));
                }
            }
            if (reason != null) {
                kinds.leaveOut(kind.main(), reason, kind.count);
            }
            kind.sample.subList(1, kind.sample.size()).clear();
        }
        List<Imported.LeftOut> leftOut = kinds.leftOut();
        long covered = parts.stream().mapToLong(ScenarioFolder.Part::count).sum();
        long transactions = covered
                + leftOut.stream().mapToLong(Imported.LeftOut::transactions).sum();
        requireEnough(covered, leftOut);
        Double perSecond =
                kinds.seconds() > 0 ? Math.round(10 * (transactions - ofOthers) / kinds.seconds()) / 10.0 : null;
        boolean writes = parts.stream().anyMatch(part -> part.tried().writes());
        return new Imported(
                transactions,
                covered,
                perSecond,
                ScenarioFolder.write(out, parts, perSecond),
                leftOut,
                writes,
                notes(kinds, perSecond, writes, leftOut));
    }

    private static Rehearsal.Tried draft(Kinds.Kind kind, Set<String> names, @Nullable Rehearsal rehearsal) {
        Supplier<Draft> drafts = () -> {
            Draft draft = new Draft(kind.sample, names);
            if (draft.kept.isEmpty() || draft.script().contains("\uFFFD")) {
                throw new BadInputException("it is not UTF-8 in the log: convert the log with iconv");
            }
            return draft;
        };
        if (rehearsal != null) {
            return rehearsal.of(drafts);
        }
        Draft draft = drafts.get();
        Rehearsal.parse(draft);
        return new Rehearsal.Tried(draft, draft.writes(), 0, 0);
    }

    private static void requireEnough(long covered, List<Imported.LeftOut> leftOut) {
        long lacking = leftOut.stream()
                .filter(each -> Set.of(Kinds.NO_PARAMETERS, Kinds.SHORTENED).contains(each.reason()))
                .mapToLong(Imported.LeftOut::transactions)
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
                            .collect(joining()));
        }
    }

    /** Named after its first write, or else its first query, and after more of its tables where that name is taken. */
    private static String name(Kinds.Kind kind, List<ScenarioFolder.Part> parts) {
        Shape.Action main = kind.main().action();
        List<String> subjects = Stream.concat(
                        Stream.of(main),
                        kind.longest().statements().stream()
                                .map(statement -> statement.shape().action()))
                .map(Shape.Action::subject)
                .filter(subject -> !subject.isEmpty())
                .distinct()
                .toList();
        Function<Integer, String> named =
                count -> Stream.concat(Stream.of(main.verb()), subjects.stream().limit(count))
                                .collect(joining("-"))
                        + (kind.longest().end().equals("rollback") ? "-rollback" : "");
        return Stream.concat(
                        Stream.of(1, 2).map(named),
                        Stream.iterate(2, number -> number + 1).map(number -> named.apply(1) + "-" + number))
                .filter(name -> parts.stream().noneMatch(part -> part.name().equals(name)))
                .findFirst()
                .orElseThrow();
    }

    private List<String> notes(
            Kinds kinds, @Nullable Double perSecond, boolean writes, List<Imported.LeftOut> leftOut) {
        List<String> notes = new ArrayList<>();
        notes.add("The CSV files hold real data from the log, so only you can read the scenario's files.");
        notes.add(
                "A log does not show batches, or the time between statements. The scripts send their statements one by one, with no pause.");
        if (perSecond == null) {
            notes.add("The log gives no rate, so the scenario has none. Give --rate, or add %m to log_line_prefix.");
        } else if (kinds.seconds() > 180 && kinds.busiestMinutePerSecond() > 1.2 * perSecond) {
            notes.add("The rate is the mean. The busiest minute had " + Numbers.plain(kinds.busiestMinutePerSecond())
                    + " a second, which --rate can ask for.");
        }
        if (leftOut.stream()
                .anyMatch(each -> each.statement().matches("set (session )?(search_path|schema|role)\\b.*"))) {
            notes.add(
                    "The service sets its search_path or its role. Give --db the same, as in ?options=-csearch_path%3Dshop.");
        }
        if (copy == null) {
            notes.add(
                    "No script was tried on a server. To try them, import again with --db and a copy of the database.");
        }
        if (writes && !allowWrites) {
            notes.add(
                    "The writes were not tried or repaired, so an insert may collide with its own rows. To repair them, import again with --db and --allow-writes.");
        } else if (writes) {
            notes.add(
                    "Each script was tried alone. Deadlocks between scripts, and values that run out, such as stock, show only in a run.");
        }
        return notes;
    }
}
