package dev.pgduel.workload.script;

import dev.pgduel.api.Sql;

/** A cursor over the tokens of some SQL. A string, a quoted name and a comment are each one token. */
final class Tokens {
    private final SqlSource source;
    private int offset;
    private String next = "";

    Tokens(SqlSource source) {
        this.source = source;
        moveTo(0);
    }

    void moveTo(int place) {
        offset = Math.min(place, source.text().length());
        next = Sql.tokenAt(source.text(), offset);
    }

    /** The next token, which is empty at the end. */
    String peek() {
        return next;
    }

    int offset() {
        return offset;
    }

    String take() {
        String token = next;
        if (token.equals("'")
                || token.equals("\"")
                || (token.startsWith("/*") && !token.substring(2).endsWith("*/"))) {
            int start = offset;
            moveTo(source.text().length());
            throw source.mistake(
                    start, "this " + (token.length() == 1 ? "quote" : "comment") + " is never closed. Close it.");
        }
        moveTo(offset + token.length());
        return token;
    }

    /** Takes some text if it comes next, whatever tokens it is made of. */
    boolean takeIf(String text) {
        boolean there = source.text().startsWith(text, offset);
        moveTo(offset + (there ? text.length() : 0));
        return there;
    }

    /** Takes the rest of a backslash command, which ends with its line unless a backslash continues that. Offsets within it are kept. */
    String takeLine() {
        int start = offset;
        int end = start - 1;
        do {
            end = source.text().indexOf('\n', end + 1);
        } while (end > start && source.text().charAt(end - 1) == '\\');
        moveTo(end < 0 ? source.text().length() : end);
        return source.text().substring(start, offset).replace("\\\n", "  ");
    }

    /** Passes over spaces, comments and line breaks. */
    void skipGaps() {
        while (isGap(next)) {
            take();
        }
    }

    static boolean isGap(String token) {
        return !token.isEmpty() && (token.isBlank() || token.startsWith("--") || token.startsWith("/*"));
    }

    static boolean isName(String token) {
        return token.matches("[\\p{L}_][\\p{L}\\d_]*+");
    }
}
