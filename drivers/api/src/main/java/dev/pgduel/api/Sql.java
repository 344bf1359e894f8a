package dev.pgduel.api;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/** One statement, parsed once into both placeholder styles so that no call pays for the translation. */
public final class Sql {
    private static final int MAX_PARAMETERS = 32_767;
    private static final Pattern NUMBERED = Pattern.compile("\\$\\d+");
    private static final Pattern VERB = Pattern.compile("select|explain|insert|update|delete|merge");
    private static final Pattern WRITE = Pattern.compile("(?i)\\s*(insert|update|delete)\\b");
    private static final Pattern UTILITY = Pattern.compile(
            "set|lock|savepoint|release|rollback|notify|do|create|alter|drop|truncate|refresh|analyze|vacuum|declare|close|move");

    private final String numbered;
    private final String jdbc;
    private final int[] positions;
    private final int parameters;
    private final boolean returnsRows;

    private Sql(String numbered, String jdbc, List<Integer> positions, boolean returnsRows) {
        this.returnsRows = returnsRows;
        this.numbered = numbered;
        this.jdbc = jdbc;
        this.positions = positions.stream().mapToInt(Integer::intValue).toArray();
        this.parameters = Arrays.stream(this.positions).max().orElse(-1) + 1;
        if (positions.contains(-1) || Set.copyOf(positions).size() != parameters || parameters > MAX_PARAMETERS) {
            throw new BadInputException(
                    "Number the placeholders from $1 with no gap, up to $" + MAX_PARAMETERS + ": " + numbered);
        }
    }

    /**
     * Parses a statement with {@code $1} or {@code ?} placeholders. Beside {@code $1}, a {@code ?} is the jsonb
     * operator, as it is between two operands. It may always be written {@code ??}.
     */
    public static Sql parse(String text) {
        List<String> tokens = tokens(text);
        boolean dollars = tokens.stream().anyMatch(NUMBERED.asMatchPredicate());
        StringBuilder numbered = new StringBuilder();
        StringBuilder jdbc = new StringBuilder();
        List<Integer> positions = new ArrayList<>();
        boolean ended = false;
        for (int at = 0; at < tokens.size(); at++) {
            String token = tokens.get(at);
            if (ended || token.equals(";")) {
                ended = true;
                if (!token.isBlank() && !token.equals(";") && !token.startsWith("--") && !token.startsWith("/*")) {
                    throw new BadInputException("Give one statement, not several: " + text);
                }
            } else if (dollars
                    ? NUMBERED.matcher(token).matches()
                    : token.equals("?") && !JsonOperators.isAt(tokens, at)) {
                int number = dollars ? Integer.parseInt(token.substring(1)) : positions.size() + 1;
                positions.add(number - 1);
                numbered.append('$').append(number);
                jdbc.append('?');
            } else if (token.startsWith("?")) {
                numbered.append('?');
                jdbc.append("??");
            } else {
                numbered.append(token);
                jdbc.append(token);
            }
        }
        if (numbered.toString().isBlank()) {
            throw new BadInputException("The SQL is empty. Give a statement, such as: select $1 as t");
        }
        return new Sql(numbered.toString(), jdbc.toString(), positions, returnsRows(tokens));
    }

    private static boolean returnsRows(List<String> tokens) {
        List<String> outermost = new ArrayList<>();
        int depth = 0;
        for (String token : tokens) {
            depth += token.equals("(") ? 1 : token.equals(")") ? -1 : 0;
            if (depth == 0) {
                outermost.add(token.toLowerCase(Locale.ROOT));
            }
        }
        if (outermost.stream().filter(word -> word.matches("[a-z]+")).limit(1).anyMatch(UTILITY.asMatchPredicate())) {
            return false;
        }
        return outermost.contains("returning")
                || outermost.stream()
                        .filter(VERB.asMatchPredicate())
                        .findFirst()
                        .map(verb -> verb.matches("select|explain"))
                        .orElse(true);
    }

    /** Cuts text into words, numbers, quoted strings and names, comments, placeholders and single characters, losing none of it. */
    public static List<String> tokens(String text) {
        List<String> tokens = new ArrayList<>();
        for (int at = 0; at < text.length(); at += tokens.get(tokens.size() - 1).length()) {
            tokens.add(tokenAt(text, at));
        }
        return tokens;
    }

    /** The one of {@link #tokens} that starts at an offset, which is empty at the end of the text. */
    public static String tokenAt(String text, int at) {
        return at < text.length() ? text.substring(at, Lexer.endOfToken(text, at)) : "";
    }

    /** The text with {@code $1} placeholders. */
    public String numbered() {
        return numbered;
    }

    /** The text with JDBC's {@code ?} placeholders. */
    public String jdbc() {
        return jdbc;
    }

    /** False for a write with no {@code returning}, and for a command such as {@code set}. Those give only a count. */
    public boolean returnsRows() {
        return returnsRows;
    }

    /**
     * True if the statement can be sent in a batch: it takes values, and returns no rows other than those of a write's
     * RETURNING.
     */
    public boolean canBatch() {
        return parameters > 0 && (!returnsRows || WRITE.matcher(numbered).lookingAt());
    }

    /**
     * Returns a copy that records the server's word on whether it returns rows. The text of a CALL does not show that.
     */
    public Sql returningRows(boolean returns) {
        return new Sql(numbered, jdbc, Arrays.stream(positions).boxed().toList(), returns);
    }

    /** How many values the statement takes. */
    public int parameters() {
        return parameters;
    }

    /** How many placeholders {@link #jdbc()} has: more than the parameters where one is used twice. */
    public int placeholders() {
        return positions.length;
    }

    /** Which value belongs at a JDBC placeholder, both counted from 0. */
    public int parameterAt(int placeholder) {
        return positions[placeholder];
    }

    /** Refuses here what the libraries would each refuse differently, or turn into a question mark unasked. */
    void check(List<?> values) {
        if (values.size() != parameters) {
            throw new BadInputException(
                    "The statement takes " + parameters + " values but got " + values.size() + ": " + numbered);
        }
        for (int i = 0; i < parameters; i++) {
            if (values.get(i) instanceof String text) {
                checkText(text);
            }
        }
    }

    private static void checkText(String text) {
        int at = 0;
        while (at < text.length()) {
            int point = text.codePointAt(at);
            if (point == 0 || (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE)) {
                throw new BadInputException("PostgreSQL text cannot hold the " + (point == 0 ? "NUL" : "lone surrogate")
                        + " at index " + at + ". Remove it, or encode the value.");
            }
            at += Character.charCount(point);
        }
    }

    @Override
    public String toString() {
        return numbered;
    }
}
