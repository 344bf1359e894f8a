package dev.pgduel.workload.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.SqlSource;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.input.ReaderInputStream;
import org.jspecify.annotations.Nullable;

/** Plays the scripts of one {@link PlainSql} on a database, each in a session of its own, or only reads them for mistakes. */
final class SqlLoad implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofMinutes(30);
    private static final int SHOWN = 50;
    private static final int MOST_LISTED = 5;
    private static final Pattern COPY_IN = Pattern.compile("(?is)copy\\s.*\\sfrom\\s+stdin\\b.*");
    private static final Pattern ENCODING =
            Pattern.compile("(?i)(?:set\\s+(?:client_encoding\\s*(?:=|to)|names)|\\\\encoding)\\s*'?([\\w-]+)'?;?");
    private static final Pattern STRINGS =
            Pattern.compile("(?i)set\\s+standard_conforming_strings\\s*(?:=|to)\\s*'?(\\w+)'?");
    private static final Pattern CONNECT =
            Pattern.compile("\\\\c(?:onnect)?\\s+(?:-reuse-previous=\\S+\\s+)?\"?(?:dbname=')?([^\\s\"';]+).*");
    private static final Pattern PASSWORD = Pattern.compile("(?i)\\bpassword\\s*(=\\s*\\w|e?'|u&'|\\$)");

    /** These change only what psql prints, or keep it from running commands that a dump might hold. */
    private static final Pattern ONLY_FOR_PSQL = Pattern.compile(
            "\\\\((un)?restrict|q?echo|warn|timing|pset|[xt]|d[a-zS+]*|l\\+?|(un)?set\\s+[A-Z_]+)(\\s.*|;)?");

    /** pg_dump turns off the time-outs of its own release, which an older server may not have. */
    private static final Pattern NO_TIMEOUT = Pattern.compile("SET \\w+_timeout = 0");

    /** A syntax error, or an unknown function, type or setting, any of which a newer release may accept. */
    private static final Set<String> UNKNOWN_TO_SERVER = Set.of("42601", "42883", "42704");

    private final Database database;
    private final boolean isPrivate;
    private final boolean onlyReads;
    private final List<String> first = new ArrayList<>();
    private @Nullable ServerSession session;
    private @Nullable String ownDatabase;
    private long ran;
    private long committed;

    SqlLoad(Database database, boolean isPrivate, boolean onlyReads) {
        this.database = database;
        this.isPrivate = isPrivate;
        this.onlyReads = onlyReads;
    }

    void play(SqlStream script) throws IOException {
        long begunAt = 0;
        for (SqlStream.Statement statement = script.next(); statement != null; statement = script.next()) {
            String sql = statement.sql();
            Matcher encoding = ENCODING.matcher(sql);
            Matcher strings = STRINGS.matcher(sql);
            script.backslashEscapes =
                    strings.matches() ? strings.group(1).equalsIgnoreCase("off") : script.backslashEscapes;
            if (encoding.matches()) {
                script.charset = charset(encoding.group(1), script, statement);
            } else if (sql.startsWith("\\")) {
                command(script, statement);
            } else {
                run(script, statement);
            }
            if (sql.matches("(?is)(begin|start\\s+transaction)\\b.*")) {
                begunAt = statement.line();
            } else if (sql.matches("(?is)(commit|end|rollback|abort)\\b(?!.*\\b(to|and\\s+chain)\\b).*")) {
                begunAt = 0;
            }
        }
        if (begunAt > 0) {
            throw script.mistake(
                    begunAt, "this transaction is never committed, so its work would be lost. End it with COMMIT.");
        }
    }

    /** pgjdbc speaks only UTF-8, so pgduel converts the script where psql would have the server do that. */
    private static Charset charset(String name, SqlStream script, SqlStream.Statement statement) {
        try {
            return Charset.forName(name.toUpperCase(Locale.ROOT)
                    .replaceFirst("^(SQL_ASCII|UNICODE)$", "UTF-8")
                    .replaceFirst("^WIN(?=\\d)", "CP")
                    .replaceFirst("^KOI8(?=[RU])", "KOI8-")
                    .replaceFirst("^ISO_8859_", "ISO-8859-"));
        } catch (IllegalArgumentException e) {
            throw script.mistake(
                    statement.line(), "Java does not know this encoding. Dump again with --encoding=UTF8.");
        }
    }

    private void command(SqlStream script, SqlStream.Statement command) {
        Matcher connect = CONNECT.matcher(command.sql());
        if (!connect.matches()) {
            if (!ONLY_FOR_PSQL.matcher(command.sql()).matches()) {
                throw script.mistake(
                        command.line(),
                        "this is a command of psql or pgbench. Give plain SQL here, and each file as a value of its own. Or load the script with psql, and give a dump of the result.");
            }
            return;
        }
        if (!isPrivate) {
            throw script.mistake(
                    command.line(),
                    "this would change to another database of your server. Name that one in --db, and leave --create out of pg_dump.");
        }
        if (!connect.group(1).matches("postgres|template1|-")) {
            if (ownDatabase != null && !ownDatabase.equals(connect.group(1))) {
                throw script.mistake(
                        command.line(),
                        "this changes to a second database, and a run has only one. Give a dump of the one that you want.");
            }
            ownDatabase = connect.group(1);
        }
        close();
    }

    private void run(SqlStream script, SqlStream.Statement statement) throws IOException {
        String sql = statement.sql();
        InputStream data = COPY_IN.matcher(sql).matches() ? script.copyData(statement) : null;
        if (onlyReads) {
            if (!isPrivate) {
                refuseHarm(script, statement);
            }
            if (data != null) {
                data.transferTo(OutputStream.nullOutputStream());
            }
            return;
        }
        try {
            if (data != null) {
                session()
                        .copy(
                                sql,
                                script.charset.equals(UTF_8)
                                        ? data
                                        : ReaderInputStream.builder()
                                                .setReader(new InputStreamReader(data, script.charset))
                                                .setCharset(UTF_8)
                                                .get());
            } else if (isPrivate) {
                PrivateCopy.execute(sql, session());
            } else {
                session().execute(sql);
            }
        } catch (DatabaseException e) {
            if (!NO_TIMEOUT.matcher(sql).matches()) {
                throw refusal(script, statement, e);
            }
        }
        if (ran++ < MOST_LISTED) {
            first.add(shown(sql));
        }
        committed = session().hasOpenTransaction() ? committed : ran;
    }

    private void refuseHarm(SqlStream script, SqlStream.Statement statement) {
        if (statement.sql().contains("set_config('search_path', '', false)")
                && session().isPooled()) {
            throw script.mistake(
                    statement.line(),
                    "behind a pooler this would empty the search path of other clients. Load the dump with psql, on the server itself.");
        }
        if (statement.sql().matches("(?is)(create|alter)\\s+(role|user|group)\\b.*")
                && PASSWORD.matcher(statement.sql()).find()) {
            throw script.mistake(
                    statement.line(),
                    "this sets a password on your server. Run that statement yourself, before pgduel.");
        }
    }

    private BadInputException refusal(SqlStream script, SqlStream.Statement statement, DatabaseException cause) {
        String remedy = "Fix it.";
        if (isPrivate && cause.reason().equals(PrivateServer.CANNOT_CONNECT)) {
            remedy = PrivateServer.CONNECTS_NOWHERE;
        } else if (isPrivate && script.dumpedRelease > release()) {
            remedy = "The dump is from PostgreSQL " + script.dumpedRelease
                    + ", which is newer than this server. Give --pg-version " + script.dumpedRelease + ".";
        } else if (statement.sql().contains("${")) {
            remedy = "pgduel fills in no placeholder of Flyway's. Let the service run its migrations, or give a dump.";
        } else if (isPrivate && String.valueOf(cause.getMessage()).matches("(?s).*(extension|language) \".*")) {
            remedy = "Install that extension, and give --pg-bin the server that has it.";
        } else if (isPrivate && UNKNOWN_TO_SERVER.contains(cause.reason())) {
            remedy = "Fix it, or give --pg-version if it was written for a newer PostgreSQL than " + release() + ".";
        }
        String reason =
                PASSWORD.matcher(statement.sql()).find() ? "SQLSTATE " + cause.reason() : SqlSource.reason(cause);
        return script.mistake(
                statement.line(),
                "the server refuses this: " + reason + ". " + remedy + "\n  " + shown(statement.sql())
                        + (isPrivate ? "" : "\n" + whatStays()));
    }

    private long release() {
        try (ServerSession other = ServerSession.open(database)) {
            return Long.parseLong(other.setting("server_version_num")) / 10_000;
        }
    }

    /** The start of a statement, up to its first string, which may be a secret. */
    private static String shown(String sql) {
        int end = Math.min(SHOWN, sql.split("['$]", 2)[0].length());
        return sql.substring(0, end).replaceAll("\\s+", " ") + (end < sql.length() ? "..." : "");
    }

    private String whatStays() {
        List<String> listed = new ArrayList<>(first.subList(0, (int) Math.min(committed, MOST_LISTED)));
        if (committed > MOST_LISTED) {
            listed.add(committed - MOST_LISTED + " more");
        }
        return committed == 0
                ? "Nothing before it was committed."
                : "What ran before it stays committed, which is " + Numbers.count(committed, "statement") + ": "
                        + Numbers.list(listed) + ".";
    }

    private ServerSession session() {
        if (session == null) {
            session = ServerSession.open(database, DEADLINE);
        }
        return session;
    }

    /** Ends the session. The next statement opens another, without the settings that a script has made. */
    @Override
    public void close() {
        if (session != null) {
            session.close();
            session = null;
        }
    }
}
