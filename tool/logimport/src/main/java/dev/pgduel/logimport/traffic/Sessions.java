package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.logimport.log.LogEntry;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the messages of a log, whose sessions interleave, and gives each statement to its {@link Session}. */
final class Sessions {
    private static final int MOST_SESSIONS = 20_000;
    private static final int MOST_HELD_BYTES = 32 << 20;
    private static final Pattern LOGIN = Pattern.compile("connection authorized: user=(\\S+)(?: database=(\\S+))?");
    private static final String DURATION = "duration: ";

    /** A session, with what its last entries said about the statement that is under way. */
    private static final class Open {
        final Session session;

        /** When the statement's parse or bind began, or NaN. */
        double preparedAt = Double.NaN;

        boolean isBound;

        /** Whether its last statement was logged before it ran, so that a duration or an error may follow. */
        boolean isRunning;

        Open(Session session) {
            this.session = session;
        }
    }

    private final Traffic traffic;
    private final @Nullable String database;
    private final @Nullable String user;
    private final Templates templates = new Templates();
    private final Map<String, Open> open = new LinkedHashMap<>(16, 0.75f, true);
    private long heldBytes;

    /** Takes only the statements of a database and a user, where those are given. */
    Sessions(Traffic traffic, @Nullable String database, @Nullable String user) {
        this.traffic = traffic;
        this.database = database;
        this.user = user;
    }

    void take(LogEntry entry) {
        String message = entry.message();
        String id = entry.origin().session();
        if (message.startsWith("connection authorized: ")
                || message.startsWith("disconnection: ")
                || entry.severity().equals("FATAL")) {
            close(id);
            Matcher login = LOGIN.matcher(message);
            if (login.lookingAt()) {
                open(id, login.group(1), requireNonNullElse(login.group(2), ""), true);
            }
        } else if (entry.severity().equals("ERROR")) {
            inSession(entry, each -> failed(each, entry));
        } else if (entry.severity().equals("LOG") && entry.showsStatement()) {
            inSession(entry, each -> logged(each, entry));
        } else {
            traffic.completeness.sawMessage(message);
        }
        while (open.size() > MOST_SESSIONS || heldBytes > MOST_HELD_BYTES) {
            close(open.keySet().iterator().next());
        }
    }

    void finish() {
        List.copyOf(open.keySet()).forEach(this::close);
    }

    private Open open(String id, String itsUser, String itsDatabase, boolean fromItsStart) {
        Open opened = new Open(new Session(itsUser, itsDatabase, fromItsStart, traffic, templates));
        open.put(id, opened);
        return opened;
    }

    private void close(String id) {
        Open closed = open.remove(id);
        if (closed != null) {
            heldBytes -= closed.session.heldBytes();
            closed.session.close();
        }
    }

    private void inSession(LogEntry entry, Consumer<Open> work) {
        LogEntry.Origin origin = entry.origin();
        Open known = open.get(origin.session());
        // A process id is used again once its session has ended.
        if (known == null || !(origin.database().isEmpty() || origin.database().equals(known.session.database))) {
            close(origin.session());
            known = open(origin.session(), origin.user(), origin.database(), false);
        }
        Session session = known.session;
        traffic.completeness.sawLogin(session.user, session.database);
        if ((user == null || user.equals(session.user)) && (database == null || database.equals(session.database))) {
            heldBytes -= session.heldBytes();
            work.accept(known);
            heldBytes += session.heldBytes();
        }
    }

    private void failed(Open known, LogEntry entry) {
        double millis = (double) entry.origin().millis();
        known.session.failed(
                templates.of(entry.statement()).stream()
                        .findFirst()
                        .map(template -> new Logged(template, List.of()))
                        .orElse(null),
                new Session.Execution(millis, millis, entry.origin().transaction()),
                known.isRunning);
        known.preparedAt = Double.NaN;
        known.isRunning = false;
    }

    /** An entry with a duration is written when its work has ended, and one without when that begins. */
    private void logged(Open known, LogEntry entry) {
        String message = entry.message();
        double millis = (double) entry.origin().millis();
        int unit = message.startsWith(DURATION) ? message.indexOf(" ms") : -1;
        double duration = unit < 0 ? 0 : millisOf(message.substring(DURATION.length(), unit));
        int start = unit < 0 ? 0 : unit + " ms  ".length();
        int colon = message.indexOf(": ", start);
        boolean executes = message.startsWith("execute ", start);
        if (colon < 0) {
            if (known.isRunning) {
                known.session.endedAt(millis);
                traffic.hasDurations = true;
            }
        } else if (message.startsWith("parse ", start) || message.startsWith("bind ", start)) {
            traffic.completeness.sawDuration(duration);
            known.preparedAt = Double.isNaN(known.preparedAt) ? millis - duration : known.preparedAt;
            known.isBound = message.startsWith("bind ", start);
        } else if (message.startsWith("execute fetch from ", start)) {
            known.session.fetchedPage(duration);
        } else if (executes || message.startsWith("statement: ", start)) {
            List<@Nullable String> parameters = executes ? Logged.parameters(entry.detail()) : List.of();
            List<Logged> statements = templates.of(message.substring(colon + 2)).stream()
                    .map(template -> new Logged(template, parameters))
                    .toList();
            if (unit >= 0) {
                traffic.completeness.sawTimed(duration, executes, known.isBound);
                traffic.hasDurations = true;
            } else {
                traffic.completeness.sawUntimed(statements);
            }
            // Only the extended protocol can send several statements in one transaction without a BEGIN.
            ran(
                    known,
                    entry,
                    statements,
                    duration,
                    executes ? entry.origin().transaction() : "",
                    flaw(entry, statements));
            known.isRunning = unit < 0;
            return;
        } else if (message.startsWith("fastpath function call", start)) {
            ran(
                    known,
                    entry,
                    List.of(templates.logged("fastpath function call", List.of())),
                    duration,
                    "",
                    "it uses the large-object API, whose calls are no SQL");
        }
        known.isRunning = false;
    }

    private static double millisOf(String duration) {
        try {
            return Double.parseDouble(duration);
        } catch (NumberFormatException e) {
            return 0;
        }
    }

    private void ran(
            Open known,
            LogEntry entry,
            List<Logged> statements,
            double duration,
            String transaction,
            @Nullable String flaw) {
        double millis = (double) entry.origin().millis();
        traffic.hasMillis |= millis >= 0 && millis % 1_000 != 0;
        double start = millis < 0 ? millis : Double.isNaN(known.preparedAt) ? millis - duration : known.preparedAt;
        known.session.ran(statements, new Session.Execution(start, millis, transaction), flaw);
        known.preparedAt = Double.NaN;
        known.isBound = false;
    }

    private @Nullable String flaw(LogEntry entry, List<Logged> statements) {
        if (entry.doubt() != null) {
            return entry.doubt();
        }
        for (Logged statement : statements) {
            if (statement.lacksParameters()) {
                return LeftOuts.NO_PARAMETERS;
            }
            if (statement.template().usedParameters() < statement.parameters().size()) {
                traffic.hasUnusedParameters = true;
                return "it has a parameter that it does not use, so its text may not be whole";
            }
            if (!statement.template().isWhole()) {
                return "a quote in it is never closed, so its text is not whole";
            }
        }
        return null;
    }
}
