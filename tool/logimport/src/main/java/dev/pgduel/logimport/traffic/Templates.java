package dev.pgduel.logimport.traffic;

import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Takes the values out of the SQL of a log. It remembers the texts that come again, within a bounded memory. */
final class Templates {
    private static final int MOST_CACHED_CHARACTERS = 2 << 20;

    private final Map<String, List<Logged.Template>> byText = new HashMap<>();
    private final Map<String, Shape> shapes = new HashMap<>();
    private long cachedCharacters;

    /** One statement, as if the log had it with these parameters. */
    Logged logged(String sql, List<@Nullable String> parameters) {
        return new Logged(of(sql).get(0), parameters);
    }

    /** The statements of some SQL. */
    List<Logged.Template> of(String sql) {
        List<Logged.Template> known = byText.get(sql);
        if (known == null) {
            if (cachedCharacters > MOST_CACHED_CHARACTERS) {
                byText.clear();
                shapes.clear();
                cachedCharacters = 0;
            }
            known = new Reading(sql).statements();
            // A text with its values written out seldom comes again.
            if (known.stream()
                    .allMatch(each ->
                            each.highestParameter() > 0 || each.sources().isEmpty())) {
                byText.put(sql, known);
                cachedCharacters += sql.length();
            }
        }
        return known;
    }

    private Shape shape(String text) {
        return shapes.computeIfAbsent(text, absent -> {
            cachedCharacters += 5L * text.length();
            return new Shape(text);
        });
    }

    private final class Reading {
        private final String sql;
        private final List<Logged.Template> statements = new ArrayList<>(1);
        private final StringBuilder text = new StringBuilder();
        private final List<Logged.Source> sources = new ArrayList<>();
        private final BitSet parameters = new BitSet();

        /** The last character of the text that is no space. */
        private char last = ' ';

        private boolean isWhole = true;
        private int at;

        Reading(String sql) {
            this.sql = sql;
        }

        List<Logged.Template> statements() {
            while (at < sql.length()) {
                take(next());
            }
            endStatement();
            return statements;
        }

        private String next() {
            String token = Sql.tokenAt(sql, at);
            at += token.length();
            return token;
        }

        private void take(String token) {
            char first = token.charAt(0);
            if (first == ';') {
                endStatement();
            } else if (Character.isWhitespace(first)) {
                text.append(first == '\r' ? "" : token);
            } else if (token.startsWith("--") || token.startsWith("/*")) {
                // pg_hint_plan takes its hints from a comment.
                text.append(token.startsWith("/*+") && token.chars().allMatch(each -> each > Shape.LIST) ? token : " ");
            } else if (token.length() == 1 && "'\"$".indexOf(first) >= 0) {
                isWhole = false;
                at = sql.length();
            } else if (first == '$' && Character.isDigit(token.charAt(1))) {
                int number = Math.max(1, Math.min(Character.MAX_VALUE, Integer.parseInt(token.substring(1))));
                parameters.set(number);
                mark(Shape.PARAMETER, new Logged.Source(number, ""));
            } else if (first == '-' && "(,=<>+-*/[".indexOf(last) >= 0 && isNumber(Sql.tokenAt(sql, at))) {
                mark(Shape.LITERAL, new Logged.Source(0, token + next()));
            } else if (isLiteral(token)) {
                mark(Shape.LITERAL, new Logged.Source(0, token));
            } else {
                // In a script, a colon before a name would make a variable of it.
                boolean isSlice = first == ':' && last != ':' && !sql.startsWith(":", at) && !sql.startsWith("=", at);
                token.chars().forEach(each -> text.append(each <= Shape.LIST ? '\uFFFD' : (char) each));
                text.append(isSlice ? " " : "");
                last = token.charAt(token.length() - 1);
            }
        }

        private boolean isLiteral(String token) {
            return isNumber(token)
                    || token.charAt(0) == '$'
                    || token.endsWith("'")
                    || ("(,=".indexOf(last) >= 0
                            && (token.equalsIgnoreCase("null")
                                    || token.equalsIgnoreCase("true")
                                    || token.equalsIgnoreCase("false")));
        }

        private static boolean isNumber(String token) {
            return !token.isEmpty()
                    && (Character.isDigit(token.charAt(0)) || (token.charAt(0) == '.' && token.length() > 1));
        }

        private void mark(char mark, Logged.Source source) {
            text.append(mark);
            last = mark;
            sources.add(source);
        }

        private void endStatement() {
            if (last != ' ') {
                statements.add(new Logged.Template(
                        shape(text.toString().strip()),
                        List.copyOf(sources),
                        Math.max(0, parameters.length() - 1),
                        parameters.cardinality(),
                        sql.length(),
                        isWhole));
            }
            text.setLength(0);
            sources.clear();
            parameters.clear();
            last = ' ';
        }
    }
}
