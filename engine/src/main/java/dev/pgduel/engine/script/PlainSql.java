package dev.pgduel.engine.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.testbed.ServerSession;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The SQL of {@code --setup} or {@code --teardown}: statements with no variables, each committed by itself. */
public final class PlainSql {
    public static final int MOST_MEGABYTES = 16;

    private static final int SHOWN = 50;

    private final SqlSource source;
    private final Map<Integer, String> statementsByOffset = new LinkedHashMap<>();

    public PlainSql(SqlSource source) {
        this.source = source;
        Tokens tokens = new Tokens(source);
        int begunAt = -1;
        for (tokens.skipGaps(); !tokens.peek().isEmpty(); tokens.skipGaps()) {
            int start = tokens.offset();
            while (!tokens.peek().matches(";?")) {
                if (tokens.peek().equals("\\")) {
                    throw tokens.mistake("this is a command of psql or pgbench. Give plain SQL here.");
                }
                tokens.take();
            }
            String sql = source.text().substring(start, tokens.offset());
            statementsByOffset.put(start, sql);
            tokens.take();
            if (sql.matches("(?is)(begin|start\\s+transaction)\\b.*")) {
                begunAt = start;
            } else if (sql.matches("(?is)(commit|end|rollback|abort)\\b(?!.*\\b(to|and\\s+chain)\\b).*")) {
                begunAt = -1;
            }
        }
        if (begunAt >= 0) {
            throw tokens.mistake(
                    begunAt, "this transaction is never committed, so its work would be lost. End it with COMMIT.");
        }
    }

    public String text() {
        return source.text();
    }

    /** Runs every statement. It stops at the first that the server refuses, and says which had been committed by then. */
    public void run(ServerSession session) {
        List<String> ran = new ArrayList<>();
        int committed = 0;
        for (Map.Entry<Integer, String> statement : statementsByOffset.entrySet()) {
            try {
                session.execute(statement.getValue());
            } catch (DatabaseException e) {
                throw new BadInputException(
                        source.refused(statement.getKey(), e, "Fix it.").getMessage() + "\n"
                                + describe(ran.subList(0, committed)),
                        e);
            }
            ran.add(statement.getValue());
            committed = session.hasOpenTransaction() ? committed : ran.size();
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
