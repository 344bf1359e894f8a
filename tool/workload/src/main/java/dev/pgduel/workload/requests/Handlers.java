package dev.pgduel.workload.requests;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the variables that a request's scripts set. pgduel runs no JavaScript, so it understands only the plain forms. */
final class Handlers {
    private static final Pattern SET =
            Pattern.compile("(?:client\\.global|request\\.variables)\\.set\\(\\s*(['\"`])([^'\"`]+)\\1\\s*,(.*)");
    private static final Pattern ALIAS =
            Pattern.compile("\\b(?:const|let|var)\\s+(\\w+)\\s*=\\s*(response\\.[^;]*?)\\s*(?:;|$)");
    private static final Pattern HEADER =
            Pattern.compile("response\\.headers\\.valueOf\\(\\s*['\"]([\\w-]+)['\"]\\s*\\)");
    private static final Pattern BODY =
            Pattern.compile("response\\.body(.*)|jsonPath\\(\\s*response\\.body\\s*,\\s*['\"]\\$(.*)['\"]\\s*\\)");
    private static final Pattern LITERAL = Pattern.compile("(['\"])([^'\"\\\\]*)\\1|-?[\\d.]+|true|false");

    /**
     * One call of {@code set}. If it has neither a reply's value nor a text, pgduel cannot tell what it sets.
     *
     * @param from the first line whose requests see the value
     */
    record Assignment(
            String name,
            int line,
            int from,
            @Nullable ReplyValue value,
            @Nullable String text) {}

    private Handlers() {}

    static List<Assignment> of(Block request) {
        int start = request.start().number();
        return Stream.concat(in(request.before(), start, start), in(request.after(), start, start + 1))
                .toList();
    }

    private static Stream<Assignment> in(List<Block.Line> script, int source, int from) {
        List<Assignment> found = new ArrayList<>();
        Map<String, String> aliases = new HashMap<>();
        for (Block.Line line : script) {
            String code = line.text().replaceFirst("(^|\\s)//.*", "");
            ALIAS.matcher(code).results().forEach(alias -> aliases.put(alias.group(1), alias.group(2)));
            Matcher set = SET.matcher(code);
            for (int at = 0; set.find(at); at = set.start(3)) {
                String written = argument(set.group(3)).replaceFirst("\\.toString\\(\\)$", "");
                String head = written.replaceFirst("(?s)\\W.*", "");
                String value = aliases.getOrDefault(head, head) + written.substring(head.length());
                Matcher literal = LITERAL.matcher(value);
                found.add(new Assignment(
                        set.group(2),
                        line.number(),
                        from,
                        replyValue(source, value),
                        literal.matches() ? requireNonNullElse(literal.group(2), value) : null));
            }
        }
        return found.stream();
    }

    /** The text up to the bracket that closes the call. */
    private static String argument(String rest) {
        int depth = 0;
        for (int at = 0; at < rest.length(); at++) {
            depth += rest.charAt(at) == '(' ? 1 : rest.charAt(at) == ')' ? -1 : 0;
            if (depth < 0) {
                return rest.substring(0, at).strip();
            }
        }
        return "";
    }

    private static @Nullable ReplyValue replyValue(int source, String expression) {
        Matcher header = HEADER.matcher(expression);
        Matcher body = BODY.matcher(expression);
        if (header.matches()) {
            return new ReplyValue(source, header.group(1), "");
        }
        return body.matches()
                ? ReplyValue.ofBody(source, requireNonNullElse(body.group(1), body.group(2)))
                        .orElse(null)
                : null;
    }
}
