package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.text.Numbers;
import dev.pgduel.workload.script.ScriptParser;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * One connection of the log. It hands each of its transactions on, whole or as left out. Statements outside a transaction are
 * held until it is clear that they were outside one, and did not fail.
 *
 * <p>A call of a script may get any connection, so it must make for itself whatever its session had. That is possible for
 * settings, which are followed here. After any other change to the session, such as a temporary table that hides a real one,
 * the same SQL could do other work. So from then on everything is left out, until a DISCARD ALL.
 */
final class Session {
    private static final String CHANGES_SESSION = "it changes its session in a way that a script cannot repeat."
            + " What follows in that session could do other work, so it is counted here too";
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

        final @Nullable Shape changedBy;

        double end;
        boolean isPaged;

        @Nullable
        String flaw;

        Held(
                Call.Sent sent,
                Execution execution,
                Map<String, String> settings,
                @Nullable Shape changedBy,
                @Nullable String flaw) {
            this.changedBy = changedBy;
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

    /** The statement after which the session holds something that no script makes, if there is one. */
    private @Nullable Shape changedBy;

    /** The mode of the open transaction, or null if there is none. */
    private @Nullable TransactionMode begin;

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
            begin(TransactionMode.defaultOf(settings), execution);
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
        if (changesSessionForGood(statement, doubt)) {
            changedBy = requireNonNullElse(changedBy, shape);
            hold(statement, execution, CHANGES_SESSION);
            return;
        }
        Role role =
                doubt != null && shape.role != Role.BEGIN && shape.role != Role.COMMIT && shape.role != Role.ROLLBACK
                        ? Role.WORK
                        : shape.role;
        switch (role) {
            case BEGIN -> {
                begin(TransactionMode.defaultOf(settings).with(shape.words), execution);
                flaw = doubt;
            }
            case COMMIT, ROLLBACK -> {
                TransactionMode began = begin;
                flaw = shape.refusal != null ? "it is a two-phase commit" : flaw != null ? flaw : doubt;
                end(role == Role.COMMIT ? "commit" : "rollback");
                if (began != null && shape.words.endsWith("and chain")) {
                    begin(began, execution);
                }
            }
            case OWN -> {
                if (begin != null && shape.words.startsWith("set transaction")) {
                    begin = begin.with(shape.words);
                }
                traffic.leftOut.passOver(shape);
            }
            case SETTING -> set(statement, execution);
            case SAVEPOINT -> savepoint(shape, execution);
            case WORK -> hold(statement, execution, doubt != null ? doubt : shape.refusal);
        }
    }

    private static boolean changesSessionForGood(Logged statement, @Nullable String doubt) {
        if (!statement.shape().isSetting()) {
            return statement.shape().leavesState || SessionState.maySetForTheSession(statement);
        }
        List<SettingChange> changes = doubt == null ? SettingChange.of(statement) : List.of();
        return changes.isEmpty() || !changes.stream().allMatch(SettingChange::canBeReplayed);
    }

    private void set(Logged statement, Execution execution) {
        Map<String, String> changed = new TreeMap<>(settings);
        List<SettingChange> sent = new ArrayList<>();
        for (SettingChange change : SettingChange.of(statement)) {
            if (change.isTheDrivers(settings)) {
                continue;
            }
            boolean isMode = TransactionMode.isSetBy(change.name());
            if (isMode && !change.name().startsWith("default_")) {
                begin = begin == null ? null : begin.with(change.name(), change.value());
                continue;
            }
            if (!change.isLocal()) {
                change.applyTo(changed);
            }
            if (change.name().equals(SettingChange.ALL)) {
                // The script would go on with the settings that it has made by then.
                settings.keySet().stream()
                        .filter(name -> !changed.containsKey(name) && !TransactionMode.isSetBy(name))
                        .forEach(name -> sent.add(new SettingChange(name, null, true)));
            } else if (!isMode) {
                sent.add(change);
            }
        }
        if (sent.isEmpty()) {
            traffic.leftOut.passOver(statement.shape());
        } else if (begin != null) {
            hold(SettingChange.asLocal(sent, templates), execution, null);
        }
        boolean discardsAll = statement.shape().words.equals("discard all");
        settings = discardsAll ? Map.of() : changed;
        changedBy = discardsAll ? null : changedBy;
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
        // This undoes the settings made since the savepoint, and those are not followed one by one.
        if (shape.family.equals("rollback") && !settings.equals(settingsAtBegin)) {
            changedBy = requireNonNullElse(changedBy, shape);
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
        held.add(new Held(new Call.Sent(statement, pause), execution, settings, changedBy, ownFlaw));
        pause = 0;
        bytes += statement.bytes();
    }

    private void begin(TransactionMode mode, Execution execution) {
        traffic.completeness.sawBoundary(begin == null);
        if (begin != null) {
            flaw = "the log lacks its end";
            end("rollback");
        }
        release();
        begin = mode;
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
            handOn(held, begin.begin(), word, begunAt, lastEnd);
            // A COMMIT after an error rolls back, unless a savepoint had mended the transaction.
            if (word.equals("commit") && FAILED.equals(flaw) && !settings.equals(settingsAtBegin)) {
                changedBy = requireNonNullElse(
                        changedBy, templates.logged(word, List.of()).shape());
            }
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
        // A setting that was logged before it failed has been taken as made.
        if (statement != null && wasLogged && role == Role.SETTING && begin == null) {
            changedBy = requireNonNullElse(changedBy, statement.shape());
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
        Shape change = statements.get(statements.size() - 1).changedBy;
        if (change != null) {
            traffic.leftOut.add(change, CHANGES_SESSION, 1);
            return;
        }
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
        Call call = new Call(
                database,
                user,
                began,
                sent,
                ended,
                pause,
                began.isEmpty() && statements.size() > 1,
                statements.stream().anyMatch(each -> each.isPaged));
        TransactionMode mode = TransactionMode.defaultOf(statements.get(0).settings);
        boolean needsTransaction =
                sent.size() > statements.size() || !mode.isolation().isEmpty();
        traffic.kinds.add(needsTransaction ? call.inTransaction(mode.begin()) : call);
    }

    /** Each call may get another connection, so it makes the settings itself that its session had made before. */
    private List<Call.Sent> withSettings(List<Held> statements) {
        List<Call.Sent> sent = new ArrayList<>(statements.size() + 1);
        statements.forEach(each -> sent.add(each.sent));
        if (statements.get(0).settings.isEmpty()) {
            return sent;
        }
        int first = Call.firstQuery(sent);
        Map<String, String> inherited = new TreeMap<>(statements.get(0).settings);
        sent.stream()
                .skip(first)
                .takeWhile(each -> each.shape().isSetting())
                .flatMap(each -> SettingChange.of(each.logged()).stream())
                .forEach(change -> inherited.remove(change.name()));
        List<SettingChange> changes = inherited.entrySet().stream()
                .filter(each -> !TransactionMode.isSetBy(each.getKey()))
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
