package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One statement as the log has it: its shape, and the value at each of the shape's marks. */
public record Logged(Template template, List<@Nullable String> parameters) {
    private static final Pattern ESCAPE = Pattern.compile(
            "''|\\\\(?:([0-7]{1,3})|x(\\p{XDigit}{1,2})|u(\\p{XDigit}{4})|U(\\p{XDigit}{8})|(.))", Pattern.DOTALL);

    /**
     * One value of a statement.
     *
     * @param written how the statement wrote it, or null if it was bound
     */
    public record Value(@Nullable String text, @Nullable String written) {}

    /** Where a value comes from: a parameter, counted from 1, or else the statement's own text. */
    record Source(int parameter, String written) {}

    /**
     * What all executions of one text share.
     *
     * @param usedParameters how many different placeholders it has
     * @param isWhole false if a quote in it is never closed
     */
    record Template(
            Shape shape,
            List<Source> sources,
            int highestParameter,
            int usedParameters,
            int characters,
            boolean isWhole) {}

    public Shape shape() {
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

    boolean lacksParameters() {
        return parameters.size() < template.highestParameter;
    }

    public List<Value> values() {
        return template.sources.stream()
                .map(source -> source.parameter > 0
                        ? new Value(parameters.get(source.parameter - 1), null)
                        : new Value(unquoted(source.written), source.written))
                .toList();
    }

    /** Returns this statement with another text, and with only the values that the predicate keeps. */
    Logged with(Shape shape, IntPredicate keepsValue) {
        List<Source> kept = IntStream.range(0, template.sources.size())
                .filter(keepsValue)
                .mapToObj(template.sources::get)
                .toList();
        return new Logged(
                new Template(
                        shape, kept, template.highestParameter, template.usedParameters, template.characters, true),
                parameters);
    }

    /** Returns a literal's value, without quotes and escapes. */
    static @Nullable String unquoted(String written) {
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

    /** An escape for a single byte of a longer character gives U+FFFD, which keeps its call out of the sample. */
    private static String unescaped(MatchResult escape) {
        for (int group = 1; group <= 4; group++) {
            if (escape.group(group) != null) {
                long code = Long.parseLong(escape.group(group), group == 1 ? 8 : 16);
                return Character.toString(code > (group <= 2 ? 0x7F : Character.MAX_CODE_POINT) ? 0xFFFD : (int) code);
            }
        }
        int known = escape.group(5) == null ? -1 : "bfnrt".indexOf(escape.group(5));
        return known >= 0 ? "\b\f\n\r\t".substring(known, known + 1) : requireNonNullElse(escape.group(5), "'");
    }

    /** Reads the detail of an entry, as in {@code parameters: $1 = 'a', $2 = NULL}, as far as it is whole. */
    static List<@Nullable String> parameters(String detail) {
        List<@Nullable String> values = new ArrayList<>();
        int at = detail.regionMatches(true, 0, "parameters: ", 0, 12) ? detail.indexOf(" = ") : -1;
        while (at >= 0 && at + 3 < detail.length()) {
            String token = Sql.tokenAt(detail, at + 3);
            if (!token.equals("NULL") && (token.length() < 2 || !token.startsWith("'"))) {
                break;
            }
            values.add(unquoted(token));
            at = detail.indexOf(" = ", at + 3 + token.length());
        }
        return values;
    }
}
