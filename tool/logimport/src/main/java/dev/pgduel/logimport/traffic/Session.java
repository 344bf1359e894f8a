package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.text.Numbers;
import dev.pgduel.workload.script.ScriptParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the log. It hands each of its transactions on, whole or as left out. Statements outside a transaction are
 * held until it is clear that they were outside one, and did not fail.
 */
final class Session {
    private static final Pattern ISOLATION =
            Pattern.compile("isolation level (serializable|repeatable read|read (un)?committed)");
    private static final String CUT_OFF = "the log starts or ends inside it";
    private static final String FAILED = "it failed in the log";

    /** Until a session has shown a BEGIN or a COMMIT, up to this many statements are held in case a COMMIT follows. */
    private static final int MOST_UNDECIDED = 200;

    /**
     * When a statement ran, in milliseconds. Both times are negative if the log has none.
     *
     * @param transaction its virtual transaction id, or empty
     */
    record Execution(double start, double end, String transaction) {
        boolean sharesTransactionWith(Execution other) {
            // The server shows n/0 for a transaction that has already ended.
            return !transaction.isEmpty() && !transaction.endsWith("/0") && transaction.equals(other.transaction);
        }
    }

    private static final class Held {
        final Call.Sent sent;
        final Execution execution;

        /** The service's settings as they were before it ran. */
        final Map<String, String> settings;

        double end;
        boolean isPaged;

        @Nullable
        String flaw;

        Held(Call.Sent sent, Execution execution, Map<String, String> settings, @Nullable String flaw) {
            this.sent = sent;
            this.execution = execution;
            this.settings = settings;
            this.flaw = flaw;
            end = execution.end;
        }
    }

    final String user;
    final String database;
    private final Traffic traffic;
    private final Templates templates;
    private final List<Held> held = new ArrayList<>();
    private final List<String> savepoints = new ArrayList<>();
    private Map<String, String> settings = Map.of();
    private Map<String, String> settingsAtBegin = Map.of();
    private long bytes;
    private boolean sawBoundary;
    private String isolation = "";
    private @Nullable String begin;
    private double begunAt;
    private double lastEnd;
    private double pause;

    /** Why the open transaction cannot become a script. */
    private @Nullable String flaw;

    Session(String user, String database, boolean fromItsStart, Traffic traffic, Templates templates) {
        this.user = user;
        this.database = database;
        this.traffic = traffic;
        this.templates = templates;
        sawBoundary = fromItsStart;
    }

    long heldBytes() {
        return bytes;
    }

    /** Takes the statements of one message, and why they cannot become a script if they cannot. */
    void ran(List<Logged> statements, Execution execution, @Nullable String doubt) {
        // The server runs several statements of one message as one transaction.
        boolean implicit = begin == null
                && statements.size() > 1
                && statements.stream()
                        .map(each -> each.shape().role)
                        .noneMatch(role -> role == Role.BEGIN || role == Role.COMMIT || role == Role.ROLLBACK);
        if (implicit) {
            begin("begin", execution);
        }
        pause += begin == null || implicit ? 0 : execution.start - lastEnd;
        lastEnd = execution.end;
        statements.forEach(statement -> take(statement, execution, doubt));
        if (implicit) {
            end("commit");
        }
    }

    /** Takes the end of the last statement, where the log gives that in an entry of its own. */
    void endedAt(double millis) {
        lastEnd = millis;
        if (!held.isEmpty()) {
            held.get(held.size() - 1).end = millis;
        }
    }

    /** The time that the server spent on a further page is no pause of the service. */
    void fetchedPage(double millis) {
        lastEnd += millis;
        if (!held.isEmpty()) {
            held.get(held.size() - 1).isPaged = true;
        }
    }

    private void take(Logged statement, Execution execution, @Nullable String doubt) {
        Shape shape = statement.shape();
        Role role =
                doubt != null && shape.role != Role.BEGIN && shape.role != Role.COMMIT && shape.role != Role.ROLLBACK
                        ? Role.WORK
                        : shape.role;
        switch (role) {
            case BEGIN -> {
                begin(shape.words, execution);
                flaw = doubt;
            }
            case COMMIT, ROLLBACK -> {
                String began = begin;
                flaw = shape.refusal != null ? "it is a two-phase commit" : flaw != null ? flaw : doubt;
                end(role == Role.COMMIT ? "commit" : "rollback");
                if (began != null && shape.words.endsWith("and chain")) {
                    begin(began, execution);
                }
            }
            case OWN -> {
                Matcher level = ISOLATION.matcher(shape.words);
                if (shape.words.startsWith("set session characteristics") && level.find()) {
                    isolation = level.group(1).equals("read committed") ? "" : " " + level.group();
                }
                traffic.leftOut.passOver(shape);
            }
            case SETTING -> set(statement, execution);
            case SAVEPOINT -> savepoint(shape, execution);
            case WORK -> hold(statement, execution, doubt != null ? doubt : shape.refusal);
        }
    }

    private void set(Logged statement, Execution execution) {
        List<SettingChange> changes = SettingChange.of(statement).stream()
                .filter(change -> !change.isTheDrivers())
                .toList();
        List<SettingChange> named = changes.stream()
                .filter(change -> !change.name().equals(SettingChange.ALL))
                .toList();
        if (named.isEmpty()) {
            traffic.leftOut.passOver(statement.shape());
        } else if (begin != null) {
            hold(SettingChange.asLocal(named, templates), execution, null);
        }
        Map<String, String> changed = new TreeMap<>(settings);
        changes.stream().filter(change -> !change.isLocal()).forEach(change -> change.applyTo(changed));
        settings = changed;
    }

    /** Drivers and frameworks number their savepoints without end, so each is renamed after its depth. */
    private void savepoint(Shape shape, Execution execution) {
        String name = shape.words.substring(shape.words.lastIndexOf(' ') + 1).replace("\"", "");
        if (shape.family.equals("savepoint")) {
            savepoints.add(name);
        }
        int depth = savepoints.lastIndexOf(name) + 1;
        if (depth > 0) {
            savepoints
                    .subList(shape.family.equals("release") ? depth - 1 : depth, savepoints.size())
                    .clear();
        }
        String command =
                shape.family.equals("savepoint") ? "" : shape.family.equals("release") ? "release " : "rollback to ";
        hold(
                templates.logged(command + "savepoint s" + depth, List.of()),
                execution,
                depth == 0 || begin == null ? CUT_OFF : null);
    }

    private void hold(Logged statement, Execution execution, @Nullable String ownFlaw) {
        boolean continuesBatch =
                !held.isEmpty() && execution.sharesTransactionWith(held.get(held.size() - 1).execution);
        if (begin == null && !continuesBatch && (sawBoundary || held.size() >= MOST_UNDECIDED)) {
            release();
        }
        if (held.size() >= ScriptParser.MOST_STATEMENTS) {
            held.get(held.size() - 1).flaw =
                    "it has over " + Numbers.plain(ScriptParser.MOST_STATEMENTS) + " statements";
            return;
        }
        held.add(new Held(new Call.Sent(statement, pause), execution, settings, ownFlaw));
        pause = 0;
        bytes += statement.bytes();
    }

    private void begin(String words, Execution execution) {
        traffic.completeness.sawBoundary(begin == null);
        if (begin != null) {
            flaw = "the log lacks its end";
            end("rollback");
        }
        release();
        Matcher level = ISOLATION.matcher(words);
        begin = "begin" + (level.find() ? " " + level.group() : isolation)
                + (words.contains("read only") ? " read only" : "")
                + (words.matches(".*(?<!not) deferrable.*") ? " deferrable" : "");
        begunAt = execution.start;
        settingsAtBegin = settings;
    }

    private void end(String word) {
        if (begin == null && sawBoundary) {
            // Pools also roll back, to be safe, a connection that has no transaction.
            traffic.completeness.sawBoundary(word.equals("rollback") || held.isEmpty());
            release();
        } else if (begin == null) {
            flaw = CUT_OFF;
            handOn(held, "", "", held.isEmpty() ? lastEnd : held.get(0).execution.start, lastEnd);
        } else {
            handOn(held, begin, word, begunAt, lastEnd);
            settings = word.equals("rollback") ? settingsAtBegin : settings;
        }
        clear();
    }

    /**
     * Takes an error.
     *
     * @param statement the one that met it, if the log names it
     * @param wasLogged whether it is already held. {@code log_statement} writes a statement before it runs.
     */
    void failed(@Nullable Logged statement, Execution execution, boolean wasLogged) {
        Role role = statement == null ? Role.OWN : statement.shape().role;
        Held last = held.isEmpty() ? null : held.get(held.size() - 1);
        if (statement != null
                && wasLogged
                && last != null
                && last.sent.shape().text.equals(statement.shape().text)) {
            last.flaw = FAILED;
        } else if (statement != null && role == Role.WORK) {
            hold(statement, execution, FAILED);
        }
        if (begin != null) {
            flaw = FAILED;
            if (role == Role.COMMIT) {
                end("rollback");
            }
        }
    }

    /** Hands on what ran in autocommit mode: each statement by itself, or a batch as one. */
    private void release() {
        for (int from = 0, to = 1; to <= held.size(); to++) {
            if (to == held.size() || !held.get(to).execution.sharesTransactionWith(held.get(from).execution)) {
                handOn(held.subList(from, to), "", "", held.get(from).execution.start, held.get(to - 1).end);
                from = to;
            }
        }
        clear();
    }

    private void handOn(List<Held> statements, String began, String ended, double start, double end) {
        if (statements.stream().allMatch(each -> each.sent.shape().isSetting() && each.flaw == null)) {
            return;
        }
        traffic.load(database).add(start, end);
        for (Held each : statements) {
            if (each.flaw != null) {
                traffic.leftOut.add(each.sent.shape(), flaw != null ? flaw : each.flaw, 1);
                return;
            }
        }
        if (flaw != null) {
            traffic.leftOut.add(statements.get(0).sent.shape(), flaw, 1);
            return;
        }
        List<Call.Sent> sent = withSettings(statements);
        boolean needsTransaction = began.isEmpty() && sent.size() > statements.size();
        traffic.kinds.add(new Call(
                database,
                needsTransaction ? "begin" : began,
                sent,
                needsTransaction ? "commit" : ended,
                pause,
                began.isEmpty() && statements.size() > 1,
                statements.stream().anyMatch(each -> each.isPaged)));
    }

    /** Each call may get another connection, so it makes the settings itself that its session had made before. */
    private List<Call.Sent> withSettings(List<Held> statements) {
        List<Call.Sent> sent = new ArrayList<>(statements.size() + 1);
        statements.forEach(each -> sent.add(each.sent));
        if (statements.get(0).settings.isEmpty()) {
            return sent;
        }
        // SET TRANSACTION must come before any query.
        int first = (int) sent.stream()
                .takeWhile(each -> each.shape().words.startsWith("set "))
                .count();
        Map<String, String> inherited = new TreeMap<>(statements.get(0).settings);
        sent.stream()
                .skip(first)
                .takeWhile(each -> each.shape().isSetting())
                .flatMap(each -> SettingChange.of(each.logged()).stream())
                .forEach(change -> inherited.remove(change.name()));
        List<SettingChange> changes = inherited.entrySet().stream()
                .map(each -> new SettingChange(each.getKey(), each.getValue(), true))
                .toList();
        if (!changes.isEmpty()) {
            sent.add(first, new Call.Sent(SettingChange.asLocal(changes, templates), 0));
        }
        return sent;
    }

    private void clear() {
        held.clear();
        savepoints.clear();
        bytes = 0;
        pause = 0;
        begin = null;
        flaw = null;
        sawBoundary = true;
    }

    void close() {
        if (begin != null) {
            flaw = requireNonNullElse(flaw, CUT_OFF);
            end("rollback");
        }
        release();
    }
}
