package dev.pgduel.workload.requests;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads one expression of a handler, if it only picks values from the reply and joins them with text. Any other is unreadable. */
final class Expression {
    /** Each operand and each use of a variable is a part, so this bounds both nesting and work. */
    private static final int MOST_PARTS = 200;

    private static final Pattern PLUS = Pattern.compile("\\+");
    private static final Pattern AS_STRING = Pattern.compile("(?s)String\\((.*)\\)|(.*)\\.toString\\(\\)");
    private static final Pattern STRING = Pattern.compile("\"[^\"\\\\]*+\"|'[^'\\\\]*+'");
    private static final Pattern TEMPLATE = Pattern.compile("`[^`\\\\]*+`");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^{}]*+)}");
    private static final Pattern OTHER_LITERAL = Pattern.compile("-?[\\d.]+|true|false");
    private static final Pattern HEADER =
            Pattern.compile("response\\.headers\\.valueOf\\(\\s*['\"]([\\w-]+)['\"]\\s*\\)");
    private static final Pattern BODY = Pattern.compile(
            "(?:response\\.body|JSON\\.parse\\(response\\.body\\))(.*)|jsonPath\\(\\s*response\\.body\\s*,\\s*['\"]\\$(.*)['\"]\\s*\\)");

    private final int source;
    private final Map<String, String> variables;
    private int parts;

    /** A value of the reply, or else a text. */
    record Piece(@Nullable ReplyValue value, String text) {}

    private Expression(int source, Map<String, String> variables) {
        this.source = source;
        this.variables = variables;
    }

    /**
     * Returns the pieces whose texts, joined, are the expression's value.
     *
     * @param source the line on which the handler's request starts
     * @param variables the expression of each variable that is assigned only once
     */
    static Optional<List<Piece>> pieces(String expression, int source, Map<String, String> variables) {
        return new Expression(source, variables).read(expression);
    }

    private Optional<List<Piece>> read(String written) {
        if (++parts > MOST_PARTS) {
            return Optional.empty();
        }
        String expression = written.strip();
        List<String> terms = JavaScript.of(expression).operands(PLUS);
        if (terms.size() > 1) {
            // Unless one of the first two is a string, JavaScript may add them as numbers.
            return terms.stream().limit(2).anyMatch(STRING.asMatchPredicate()) ? joined(terms) : Optional.empty();
        }
        if (TEMPLATE.matcher(expression).matches()) {
            return template(expression.substring(1, expression.length() - 1));
        }
        Matcher asString = AS_STRING.matcher(expression);
        if (asString.matches()) {
            return read(requireNonNullElse(asString.group(1), asString.group(2)));
        }
        return single(expression);
    }

    private Optional<List<Piece>> single(String expression) {
        if (STRING.matcher(expression).matches()) {
            return Optional.of(List.of(new Piece(null, expression.substring(1, expression.length() - 1))));
        }
        if (OTHER_LITERAL.matcher(expression).matches()) {
            return Optional.of(List.of(new Piece(null, expression)));
        }
        String name = expression.replaceFirst("(?s)[^\\w$].*", "");
        String path = expression.substring(name.length());
        String assigned = variables.get(name);
        if (assigned == null) {
            return replyValue(expression).map(value -> List.of(new Piece(value, "")));
        }
        return path.isEmpty() ? read(assigned) : read(assigned).flatMap(whole -> inside(whole, path));
    }

    /** Follows a path further into a value of the body. */
    private Optional<List<Piece>> inside(List<Piece> whole, String path) {
        ReplyValue outer = whole.size() == 1 ? whole.get(0).value : null;
        return outer == null || outer.header() != null
                ? Optional.empty()
                : ReplyValue.ofBody(source, path)
                        .map(inner -> List.of(
                                new Piece(new ReplyValue(source, null, outer.pointer() + inner.pointer()), "")));
    }

    private Optional<ReplyValue> replyValue(String expression) {
        Matcher header = HEADER.matcher(expression);
        if (header.matches()) {
            return Optional.of(new ReplyValue(source, header.group(1), ""));
        }
        Matcher body = BODY.matcher(expression);
        return body.matches()
                ? ReplyValue.ofBody(source, requireNonNullElse(body.group(1), body.group(2)))
                : Optional.empty();
    }

    private Optional<List<Piece>> joined(List<String> terms) {
        List<Piece> pieces = new ArrayList<>();
        for (String term : terms) {
            Optional<List<Piece>> read = read(term);
            if (read.isEmpty()) {
                return read;
            }
            pieces.addAll(read.get());
        }
        return Optional.of(pieces);
    }

    private Optional<List<Piece>> template(String text) {
        List<Piece> pieces = new ArrayList<>();
        Matcher placeholder = PLACEHOLDER.matcher(text);
        int at = 0;
        for (; placeholder.find(); at = placeholder.end()) {
            Optional<List<Piece>> read = read(placeholder.group(1));
            if (read.isEmpty()) {
                return read;
            }
            pieces.add(new Piece(null, text.substring(at, placeholder.start())));
            pieces.addAll(read.get());
        }
        pieces.add(new Piece(null, text.substring(at)));
        return pieces.stream().anyMatch(piece -> piece.text.contains("${")) ? Optional.empty() : Optional.of(pieces);
    }
}
