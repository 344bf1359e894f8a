package dev.pgduel.workload.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The SQL of {@code --setup} or {@code --teardown}, such as a plain {@code pg_dump}. It has no variables, and each statement is committed by itself. */
public final class PlainSql {
    public static final int MOST_MEGABYTES = 128;
    private static final Duration DEADLINE = Duration.ofMinutes(30);
    private static final int SHOWN = 50;
    private static final Pattern COPY_IN = Pattern.compile("(?is)copy\\s.*\\sfrom\\s+stdin\\b.*");
    private static final Pattern END_OF_DATA = Pattern.compile("^\\\\\\.$", Pattern.MULTILINE | Pattern.UNIX_LINES);
    private static final Pattern MISSING_ROLE = Pattern.compile("role \"(.+)\" does not exist");
    /** pg_dump turns off the time-outs of its own release, which an older server may not have. */
    private static final Pattern NO_TIMEOUT = Pattern.compile("SET \\w+_timeout = 0");

    /** A statement, with its data if it is a COPY. */
    private record Statement(
            int offset, String sql, @Nullable String data) {}

    private final SqlSource source;
    private final List<Statement> statements = new ArrayList<>();

    public PlainSql(SqlSource source) {
        this.source = source;
        Tokens tokens = new Tokens(source);
        int begunAt = -1;
        for (tokens.skipGaps(); !tokens.peek().isEmpty(); tokens.skipGaps()) {
            // These two only keep psql from running commands that a dump might hold.
            if (tokens.takeIf("\\restrict ") || tokens.takeIf("\\unrestrict ")) {
                tokens.takeLine();
                continue;
            }
            int start = tokens.offset();
            String sql = statement(tokens);
            statements.add(new Statement(start, sql, COPY_IN.matcher(sql).matches() ? data(tokens, start) : null));
            if (sql.matches("(?is)(begin|start\\s+transaction)\\b.*")) {
                begunAt = start;
            } else if (sql.matches("(?is)(commit|end|rollback|abort)\\b(?!.*\\b(to|and\\s+chain)\\b).*")) {
                begunAt = -1;
            }
        }
        if (begunAt >= 0) {
            throw source.mistake(
                    begunAt, "this transaction is never committed, so its work would be lost. End it with COMMIT.");
        }
    }

    /** A semicolon ends nothing between brackets, or in the body of a BEGIN ATOMIC. */
    private String statement(Tokens tokens) {
        int start = tokens.offset();
        int brackets = 0;
        int blocks = 0;
        String before = "";
        while (!tokens.peek().isEmpty() && !(tokens.peek().equals(";") && brackets <= 0 && blocks == 0)) {
            if (tokens.peek().equals("\\")) {
                throw source.mistake(
                        tokens.offset(),
                        "this is a command of psql or pgbench. Give plain SQL here, and leave --create out of pg_dump.");
            }
            String token = tokens.take().toLowerCase(Locale.ROOT);
            brackets += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            blocks += (token.equals("atomic") && before.equals("begin")) || (blocks > 0 && token.equals("case"))
                    ? 1
                    : blocks > 0 && token.equals("end") ? -1 : 0;
            before = Tokens.isGap(token) ? before : token;
        }
        String sql = source.text().substring(start, tokens.offset());
        tokens.take();
        return sql;
    }

    private String data(Tokens tokens, int copyAt) {
        int first = source.text().indexOf('\n', tokens.offset()) + 1;
        Matcher end = END_OF_DATA.matcher(source.text());
        if (first == 0 || !end.find(first)) {
            throw source.mistake(
                    copyAt,
                    "the data of this COPY has no end, so the file may have been cut short. A line that holds only \\. ends it.");
        }
        tokens.moveTo(end.end());
        return source.text().substring(first, end.start());
    }

    /** Returns its file, unless it was given as text. A run names the file, and keeps no copy of it. */
    public Optional<Path> file() {
        return source.origin().startsWith("--") ? Optional.empty() : Optional.of(Path.of(source.origin()));
    }

    public String text() {
        return source.text();
    }

    /**
     * Runs every statement. It stops at the first that the server refuses, and says which had been committed by then. On a
     * private server it makes the roles that owners and grants name.
     */
    public void run(Database database, boolean isPrivate) {
        try (ServerSession session = ServerSession.open(database, DEADLINE)) {
            run(session, isPrivate);
        }
    }

    void run(ServerSession session, boolean isPrivate) {
        for (Statement statement : statements) {
            if (statement.sql.contains("set_config('search_path', '', false)") && session.isPooled()) {
                throw source.mistake(
                        statement.offset,
                        "behind a pooler this would empty the search path of other clients. Load the dump with psql, on the server itself.");
            }
        }
        List<String> ran = new ArrayList<>();
        int committed = 0;
        for (Statement statement : statements) {
            try {
                run(statement, session, isPrivate);
            } catch (DatabaseException e) {
                String remedy = isPrivate && e.reason().equals(PrivateServer.CANNOT_CONNECT)
                        ? PrivateServer.CONNECTS_NOWHERE
                        : "Fix it.";
                throw new BadInputException(
                        source.refused(statement.offset, e, remedy).getMessage()
                                + (isPrivate ? "" : "\n" + describe(ran.subList(0, committed))),
                        e);
            }
            ran.add(statement.sql);
            committed = session.hasOpenTransaction() ? committed : ran.size();
        }
    }

    private static void run(Statement statement, ServerSession session, boolean makesRoles) {
        try {
            if (statement.data == null) {
                session.execute(statement.sql);
            } else {
                session.copy(statement.sql, statement.data);
            }
        } catch (DatabaseException e) {
            Matcher role = MISSING_ROLE.matcher(String.valueOf(e.getMessage()));
            if (makesRoles
                    && role.find()
                    && !session.hasOpenTransaction()
                    && !statement.sql.matches("(?is)(do|drop)\\b.*")) {
                session.execute("create role \"" + role.group(1).replace("\"", "\"\"") + "\"");
                run(statement, session, true);
            } else if (!NO_TIMEOUT.matcher(statement.sql).matches()) {
                throw e;
            }
        }
    }

    private static String describe(List<String> committed) {
        return committed.isEmpty()
                ? "Nothing before it was committed."
                : "What ran before it stays committed, which is " + Numbers.count(committed.size(), "statement") + ": "
                        + Numbers.shortList(committed.stream()
                                .map(sql -> sql.replaceAll("\\s+", " ").replaceFirst("^(.{" + SHOWN + "}).+", "$1..."))
                                .toList())
                        + ".";
    }
}
