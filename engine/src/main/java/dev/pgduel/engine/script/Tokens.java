package dev.pgduel.engine.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Sql;
import java.util.List;

/** A cursor over the tokens of some SQL. A string, a quoted name and a comment are each one token. */
final class Tokens {
    private final SqlSource source;
    private final List<String> tokens;
    private int at;
    private int offset;

    Tokens(SqlSource source) {
        this.source = source;
        this.tokens = Sql.tokens(source.text());
    }

    /** The token so many places ahead, which is empty past the end. */
    String peek(int ahead) {
        return at + ahead < tokens.size() ? tokens.get(at + ahead) : "";
    }

    String peek() {
        return peek(0);
    }

    int offset() {
        return offset;
    }

    String take() {
        String token = peek();
        if (token.equals("'")
                || token.equals("\"")
                || (token.startsWith("/*") && !token.substring(2).endsWith("*/"))) {
            throw mistake("this " + (token.length() == 1 ? "quote" : "comment") + " is never closed. Close it.");
        }
        at++;
        offset += token.length();
        return token;
    }

    boolean takeIf(String token) {
        return peek().equals(token) && !take().isEmpty();
    }

    /** Passes over spaces, comments and line breaks. */
    void skipGaps() {
        while (isGap(peek())) {
            take();
        }
    }

    /** The same within a backslash command, which ends with its line unless a backslash continues that. */
    void skipGapsInLine() {
        while (true) {
            if (peek().equals("\\") && peek(1).equals("\n")) {
                take();
            } else if (!isGap(peek()) || peek().equals("\n")) {
                return;
            }
            take();
        }
    }

    static boolean isGap(String token) {
        return !token.isEmpty() && (token.isBlank() || token.startsWith("--") || token.startsWith("/*"));
    }

    static boolean isName(String token) {
        return token.matches("[\\p{L}_][\\p{L}\\d_]*+");
    }

    /** Refuses the next token. */
    BadInputException mistake(String problem) {
        return source.mistake(offset, problem);
    }

    BadInputException mistake(int place, String problem) {
        return source.mistake(place, problem);
    }
}
