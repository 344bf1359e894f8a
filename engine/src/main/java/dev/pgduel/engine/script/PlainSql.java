package dev.pgduel.engine.script;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.testbed.ServerSession;
import java.util.LinkedHashMap;
import java.util.Map;

/** The SQL of {@code --setup} or {@code --teardown}: statements with no variables, each committed by itself. */
public final class PlainSql {
    public static final int MOST_MEGABYTES = 16;

    private final SqlSource source;
    private final Map<Integer, String> statementsByOffset = new LinkedHashMap<>();

    public PlainSql(SqlSource source) {
        this.source = source;
        Tokens tokens = new Tokens(source);
        for (tokens.skipGaps(); !tokens.peek().isEmpty(); tokens.skipGaps()) {
            int start = tokens.offset();
            while (!tokens.peek().matches(";?")) {
                if (tokens.peek().equals("\\")) {
                    throw tokens.mistake("this is a command of psql or pgbench. Give plain SQL here.");
                }
                tokens.take();
            }
            statementsByOffset.put(start, source.text().substring(start, tokens.offset()));
            tokens.take();
        }
    }

    public String text() {
        return source.text();
    }

    /** Runs every statement, and stops at the first that the server refuses. */
    public void run(ServerSession session) {
        statementsByOffset.forEach((offset, sql) -> {
            try {
                session.execute(sql);
            } catch (DatabaseException e) {
                throw source.refused(offset, e, "Fix it.");
            }
        });
    }
}
