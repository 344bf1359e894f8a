package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One statement as the log has it: its shape, and the value at each of the shape's marks. */
record Logged(Template template, List<@Nullable String> parameters) {
    private static final Pattern TOKEN = Pattern.compile(
            "(?=[-'\"/$;\\d.eEbBxXuUtTfFnN])(?:(?<comment>--[^\\n]*+|/\\*(?!\\+))|(?<name>\"[^\"]*+\"|/\\*\\+.*?\\*/)|(?<end>;)|(?<![\\p{L}\\w$])(?:"
                    + "(?<kept>(?:[bBxX]|[uU]&)'[^']*+')|(?<escaped>[eE]'(?:[^'\\\\]++|\\\\.|'')*+')|\\$(?<parameter>\\d{1,5})"
                    + "|(?<dollar>\\$(?<tag>(?:[\\p{L}_]\\w*+)?)\\$.*?\\$\\k<tag>\\$)"
                    + "|(?<number>-?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?(?![\\w]))|(?<word>(?i:true|false|null)\\b))|(?<string>'(?:[^']++|'')*+'))",
            Pattern.DOTALL);
    private static final Pattern ESCAPE = Pattern.compile(
            "''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))", Pattern.DOTALL);

    /** After these a number is a column's place or a type's size, which no parameter can be. */
    private static final Pattern FIXED = Pattern.compile(
            "(?i)(\\bby|\\b(char|varying|varchar|numeric|decimal|timestamp|time|bit)\\s*\\()(\\s*\\d+(\\s+(asc|desc))?\\s*,)*\\s*$");

    /**
     * One value of a statement.
     *
     * @param written how the statement wrote it, or null if it was bound
     */
    record Value(@Nullable String text, @Nullable String written) {}

    /** Where a value comes from: a parameter, counted from 1, or else the statement's own text. */
    record Source(int parameter, String written) {}

    /** What all executions of one text share. */
    record Template(Shape shape, List<Source> sources, int parameters, int characters) {}

    Shape shape() {
        return template.shape;
    }

    /** About how much memory it holds. */
    long bytes() {
        long bytes = 100 + (parameters.isEmpty() ? 2L * template.characters + 80L * template.sources.size() : 0);
        for (String parameter : parameters) {
            bytes += 56 + (parameter == null ? 0 : 2L * parameter.length());
        }
        return bytes;
    }

    List<Value> values() {
        return template.sources.stream()
                .map(source -> source.parameter > 0
                        ? new Value(parameters.get(source.parameter - 1), null)
                        : new Value(unquoted(source.written), source.written))
                .toList();
    }

    /** Reads the statements of some SQL. The function gives the shape of a text whose values are marks. */
    static List<Template> templates(String sql, Function<String, Shape> shapes) {
        List<Template> templates = new ArrayList<>(1);
        StringBuilder text = new StringBuilder();
        List<Source> sources = new ArrayList<>();
        Matcher token = TOKEN.matcher(sql);
        int at = 0;
        for (boolean more = true; more; ) {
            more = token.find(at);
            text.append(sql, at, more ? token.start() : sql.length());
            String found = more ? token.group() : ";";
            at = more ? token.end() : at;
            char first = found.charAt(0);
            if (first == ';') {
                String statement = text.toString().strip();
                if (!statement.isEmpty()) {
                    templates.add(new Template(
                            shapes.apply(statement),
                            List.copyOf(sources),
                            sources.stream().mapToInt(Source::parameter).max().orElse(0),
                            sql.length()));
                }
                text.setLength(0);
                sources.clear();
            } else if (found.startsWith("--") || found.equals("/*")) {
                at = token.start() + Sql.tokenAt(sql, token.start()).length();
                text.append(' ');
            } else if (first == '$' && Character.isDigit(found.charAt(1))) {
                sources.add(new Source(Math.max(1, Integer.parseInt(found.substring(1))), ""));
                text.append(Shape.PARAMETER);
            } else {
                literal(found, text, sources);
            }
        }
        return templates;
    }

    private static void literal(String found, StringBuilder text, List<Source> sources) {
        int before = text.length() - 1;
        while (before >= 0 && Character.isWhitespace(text.charAt(before))) {
            before--;
        }
        char last = before < 0 ? ' ' : text.charAt(before);
        char first = found.charAt(0);
        boolean isNumber = first == '-' || first == '.' || Character.isDigit(first);
        if ("\"/bBxXuU".indexOf(first) >= 0
                || ("tTfFnN".indexOf(first) >= 0 && "(,=".indexOf(last) < 0)
                || (isNumber
                        && "yY(,".indexOf(last) >= 0
                        && mayBeFixed(text, before)
                        && FIXED.matcher(text)
                                .region(Math.max(0, before - 40), text.length())
                                .find())) {
            text.append(found);
            return;
        }
        boolean subtracts = first == '-' && "(,=<>+-*/[".indexOf(last) < 0;
        text.append(subtracts ? "- " : "").append(Shape.LITERAL);
        sources.add(new Source(0, subtracts ? found.substring(1) : found));
    }

    /** Most numbers follow another value, which is quicker to see. */
    private static boolean mayBeFixed(StringBuilder text, int before) {
        return before > 0 && text.charAt(before - 1) > Shape.LIST;
    }

    private static @Nullable String unquoted(String written) {
        return switch (written.charAt(0)) {
            case '\'' -> written.substring(1, written.length() - 1).replace("''", "'");
            case '$' -> written.substring(written.indexOf('$', 1) + 1, written.length() - written.indexOf('$', 1) - 1);
            case 'e', 'E' ->
                ESCAPE.matcher(written.substring(2, written.length() - 1))
                        .replaceAll(found -> Matcher.quoteReplacement(unescaped(found)));
            case 'n', 'N' -> null;
            default -> written;
        };
    }

    private static String unescaped(MatchResult escape) {
        for (int group = 1; group <= 4; group++) {
            if (escape.group(group) != null) {
                long code = Long.parseLong(escape.group(group), group == 1 ? 8 : 16);
                return Character.toString(code > Character.MAX_CODE_POINT ? 0xFFFD : (int) code);
            }
        }
        int known = escape.group(5) == null ? -1 : "bfnrt".indexOf(escape.group(5));
        return known >= 0 ? "\b\f\n\r\t".substring(known, known + 1) : requireNonNullElse(escape.group(5), "'");
    }

    /** Reads the detail of an entry, as in {@code parameters: $1 = 'a', $2 = NULL}, as far as it is whole. */
    static List<@Nullable String> parameters(String detail) {
        List<@Nullable String> values = new ArrayList<>();
        int at = detail.regionMatches(true, 0, "parameters: ", 0, 12) ? detail.indexOf(" = ") : -1;
        while (at >= 0) {
            int end = at + 3;
            if (detail.startsWith("NULL", end)) {
                values.add(null);
            } else {
                do {
                    end = detail.indexOf('\'', end + 1) + 1;
                } while (end > 0 && detail.startsWith("'", end));
                if (end == 0) {
                    break;
                }
                values.add(detail.substring(at + 4, end - 1).replace("''", "'"));
            }
            at = detail.indexOf(" = ", end);
        }
        return values;
    }
}
