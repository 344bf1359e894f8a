package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.read.LogEntry;
import dev.pgduel.engine.script.ScriptParser;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Follows the sessions of a log, which interleave, and hands each whole transaction on. */
final class Sessions {
    private static final int MOST_SESSIONS = 20_000;
    private static final int MOST_HELD_BYTES = 32 << 20;
    private static final int MOST_CACHED_CHARACTERS = 2 << 20;
    private static final Pattern LOGIN = Pattern.compile("connection authorized: user=(\\S+)(?: database=(\\S+))?");
    private static final Pattern ISOLATION =
            Pattern.compile("isolation level (serializable|repeatable read|read (un)?committed)");
    private static final String CUT_OFF = "the log starts or ends inside it";

    private final Kinds kinds;
    private final LogSettings settings;
    private final @Nullable String database;
    private final @Nullable String user;
    private final Map<String, Session> open = new LinkedHashMap<>(16, 0.75f, true);
    private final Map<String, List<Logged.Template>> templates = new HashMap<>();
    private final Map<String, Shape> shapes = new HashMap<>();
    private long cachedCharacters;
    private long heldBytes;

    /** Takes only the statements of a database and a user, where those are given. */
    Sessions(Kinds kinds, LogSettings settings, @Nullable String database, @Nullable String user) {
        this.kinds = kinds;
        this.settings = settings;
        this.database = database;
        this.user = user;
    }

    void take(LogEntry entry) {
        String message = entry.message();
        if (message.startsWith("connection authorized: ")
                || message.startsWith("disconnection: ")
                || entry.severity().equals("FATAL")) {
            Optional.ofNullable(open.remove(entry.session())).ifPresent(Session::close);
            Matcher login = LOGIN.matcher(message);
            if (login.lookingAt()) {
                open.put(entry.session(), new Session(login.group(1), requireNonNullElse(login.group(2), ""), true));
            }
        } else if (entry.severity().equals("ERROR") && !entry.statement().isEmpty()) {
            session(entry).ifPresent(session -> session.failed(read(entry.statement())));
        } else if (entry.severity().equals("LOG")) {
            boolean timed = message.startsWith("duration: ") && message.contains(" ms  ");
            int start = timed ? message.indexOf(" ms  ") + 5 : 0;
            boolean executes =
                    message.startsWith("execute ", start) && !message.startsWith("execute fetch from ", start);
            int colon = message.indexOf(": ", start);
            if (colon >= 0 && (executes || message.startsWith("statement: ", start))) {
                session(entry)
                        .ifPresent(session -> session.ran(
                                entry,
                                read(message.substring(colon + 2)),
                                timed ? message.substring(10, start - 5) : null,
                                executes));
            } else if (message.startsWith("bind ", start)) {
                session(entry).ifPresent(session -> session.bound = true);
            }
        }
        while (open.size() > MOST_SESSIONS || heldBytes > MOST_HELD_BYTES) {
            requireNonNull(open.remove(open.keySet().iterator().next())).close();
        }
    }

    void finish() {
        open.values().forEach(Session::close);
        open.clear();
    }

    private Optional<Session> session(LogEntry entry) {
        Session session = open.get(entry.session());
        // A process id is used again once its session has ended.
        if (session != null
                && !entry.database().isEmpty()
                && !session.database.isEmpty()
                && !entry.database().equals(session.database)) {
            session.close();
            session = null;
        }
        if (session == null) {
            session = new Session(entry.user(), entry.database(), false);
            open.put(entry.session(), session);
        }
        settings.sawLogin(session.user, session.database);
        return is(user, session.user, entry) && is(database, session.database, entry)
                ? Optional.of(session)
                : Optional.empty();
    }

    /** A prefix may hold a name with nothing to say what it is. */
    private static boolean is(@Nullable String wanted, String known, LogEntry entry) {
        return wanted == null
                || wanted.equals(known)
                || (known.isEmpty()
                        && List.of(entry.prefix().split("[^\\w.$-]+")).contains(wanted));
    }

    private List<Logged.Template> read(String sql) {
        List<Logged.Template> known = templates.get(sql);
        if (known == null) {
            if (cachedCharacters > MOST_CACHED_CHARACTERS) {
                templates.clear();
                shapes.clear();
                cachedCharacters = 0;
            }
            known = Logged.templates(
                    sql.replaceAll("[\\x00-\\x02]", "\uFFFD"),
                    text -> shapes.computeIfAbsent(text, absent -> {
                        cachedCharacters += 4L * text.length();
                        return new Shape(text);
                    }));
            // A text with its values written out seldom comes again.
            if (known.stream()
                    .allMatch(template ->
                            template.parameters() > 0 || template.sources().isEmpty())) {
                templates.put(sql, known);
                cachedCharacters += sql.length();
            }
        }
        return known;
    }

    /** One connection. Statements outside a transaction are held until it is clear that they were outside one, and did not fail. */
    private final class Session {
        private final String user;
        private final String database;
        private final List<Logged> held = new ArrayList<>();
        private final List<Long> heldMillis = new ArrayList<>();
        private long bytes;
        private boolean sawBoundary;
        private boolean bound;
        private boolean lastWasTimed;
        private boolean mayBeCut;
        private String isolation = "";
        private @Nullable String begin;
        private @Nullable String spoilt;

        Session(String user, String database, boolean fromItsStart) {
            this.user = user;
            this.database = database;
            sawBoundary = fromItsStart;
        }

        void ran(LogEntry entry, List<Logged.Template> statements, @Nullable String millis, boolean executes) {
            settings.sawStatement(millis, executes, bound);
            bound = false;
            lastWasTimed = millis != null;
            List<@Nullable String> parameters = executes ? Logged.parameters(entry.detail()) : List.of();
            // The server runs several statements of one message as one transaction.
            boolean implicit = begin == null
                    && statements.size() > 1
                    && statements.stream().allMatch(each -> each.shape().role == Shape.Role.WORK);
            if (implicit) {
                begin("begin");
            }
            statements.forEach(template -> take(new Logged(template, parameters), entry));
            if (implicit) {
                end("commit", entry.millis());
            }
        }

        private void take(Logged statement, LogEntry entry) {
            Shape shape = statement.shape();
            switch (shape.role) {
                case BEGIN -> begin(shape.words);
                case COMMIT, ROLLBACK -> {
                    String began = begin;
                    spoilt = shape.refusal != null ? "it is a two-phase commit" : spoilt;
                    end(shape.role == Shape.Role.COMMIT ? "commit" : "rollback", entry.millis());
                    begin = shape.words.endsWith("and chain") ? began : null;
                }
                case OWN -> {
                    Matcher level = ISOLATION.matcher(shape.words);
                    if (shape.words.startsWith("set session characteristics") && level.find()) {
                        isolation = level.group(1).equals("read committed") ? "" : " " + level.group();
                    }
                    kinds.passOver(shape);
                }
                case WORK -> hold(statement, entry);
            }
        }

        private void hold(Logged statement, LogEntry entry) {
            if (begin == null && (sawBoundary || held.size() >= ScriptParser.MOST_STATEMENTS / 5)) {
                release();
            }
            if (held.size() >= ScriptParser.MOST_STATEMENTS) {
                spoilt = "it has over " + Numbers.plain(ScriptParser.MOST_STATEMENTS) + " statements";
                return;
            }
            mayBeCut = entry.mayBeCut();
            held.add(statement);
            heldMillis.add(entry.millis());
            bytes += statement.bytes();
            heldBytes += statement.bytes();
        }

        private void begin(String words) {
            settings.sawBoundary(begin == null);
            if (begin != null) {
                leaveOut("the log lacks its end");
            }
            release();
            Matcher level = ISOLATION.matcher(words);
            begin = "begin" + (level.find() ? " " + level.group() : isolation)
                    + (words.contains("read only") ? " read only" : "")
                    + (words.matches(".*(?<!not) deferrable.*") ? " deferrable" : "");
        }

        private void end(String word, long millis) {
            if (begin == null && sawBoundary) {
                // Pools also roll back, to be safe, a connection that has no transaction.
                settings.sawBoundary(word.equals("rollback") || held.isEmpty());
                release();
            } else if (begin == null || spoilt != null) {
                leaveOut(requireNonNullElse(spoilt, CUT_OFF));
            } else if (!held.isEmpty()) {
                kinds.add(new Kinds.Call(database, begin, List.copyOf(held), word), millis, false);
            }
            clear();
        }

        void failed(List<Logged.Template> statements) {
            String reason = "it failed in the log";
            if (statements.isEmpty() || (begin == null && statements.get(0).shape().role != Shape.Role.WORK)) {
                return;
            }
            if (begin != null) {
                spoilt = reason;
                if (held.isEmpty()) {
                    held.add(new Logged(statements.get(0), List.of()));
                }
                if (statements.get(0).shape().role == Shape.Role.COMMIT) {
                    leaveOut(reason);
                }
                return;
            }
            // log_statement writes a statement before it runs, and log_min_duration_statement only once it has
            // succeeded.
            int last = held.size() - 1;
            if (last >= 0
                    && !lastWasTimed
                    && held.get(last).shape().pattern.equals(statements.get(0).shape().pattern)) {
                held.remove(last);
            }
            kinds.leaveOut(statements.get(0).shape(), reason, 1);
        }

        private void release() {
            for (int i = 0; i < held.size(); i++) {
                kinds.add(
                        new Kinds.Call(database, "", List.of(held.get(i)), ""),
                        heldMillis.get(i),
                        mayBeCut && i == held.size() - 1);
            }
            clear();
        }

        private void leaveOut(String reason) {
            if (!held.isEmpty()) {
                kinds.leaveOut(held.get(0).shape(), reason, 1);
            }
            clear();
        }

        private void clear() {
            held.clear();
            heldMillis.clear();
            heldBytes -= bytes;
            bytes = 0;
            begin = null;
            spoilt = null;
            sawBoundary = true;
        }

        void close() {
            if (begin != null) {
                leaveOut(requireNonNullElse(spoilt, CUT_OFF));
            }
            release();
        }
    }
}
