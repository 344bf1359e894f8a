package dev.pgduel.workload.requests;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A stretch of JavaScript, in which a search is not misled by strings or comments.
 *
 * @param text the code, with spaces in place of its comments
 * @param shape the same, also with spaces in place of what its strings hold
 */
record JavaScript(String text, String shape) {
    private static final Pattern STRING_OR_COMMENT = Pattern.compile(
            "(\"(?:[^\"\\\\\\n]++|\\\\.)*+\"|'(?:[^'\\\\\\n]++|\\\\.)*+'|`[^`]*+`)|//.*+|(?s:/\\*.*?(?:\\*/|\\z))");

    static JavaScript of(String source) {
        char[] text = source.toCharArray();
        char[] shape = source.toCharArray();
        STRING_OR_COMMENT.matcher(source).results().forEach(found -> {
            if (found.group(1) == null) {
                blank(text, found.start(), found.end());
                blank(shape, found.start(), found.end());
            } else {
                blank(shape, found.start() + 1, found.end() - 1);
            }
        });
        return new JavaScript(new String(text), new String(shape));
    }

    private static void blank(char[] code, int from, int to) {
        for (int at = from; at < to; at++) {
            code[at] = code[at] == '\n' ? '\n' : ' ';
        }
    }

    List<MatchResult> find(Pattern pattern) {
        return pattern.matcher(shape).results().toList();
    }

    /** Returns the code from a position up to the first separator outside brackets, or up to the bracket that encloses it. */
    JavaScript upTo(int from, Pattern separator) {
        Matcher next = separator.matcher(shape).useTransparentBounds(true);
        int at = from;
        for (int depth = 0; at < shape.length(); at++) {
            depth += "([{".indexOf(shape.charAt(at)) >= 0 ? 1 : ")]}".indexOf(shape.charAt(at)) >= 0 ? -1 : 0;
            if (depth < 0 || (depth == 0 && next.region(at, shape.length()).lookingAt())) {
                break;
            }
        }
        return new JavaScript(text.substring(from, at), shape.substring(from, at));
    }

    /** Cuts an expression at each operator that stands outside brackets. It is one whole if its brackets do not match. */
    List<String> operands(Pattern operator) {
        List<String> operands = new ArrayList<>();
        Matcher next = operator.matcher(shape);
        for (int at = 0; ; at = next.end()) {
            String operand = upTo(at, operator).text;
            operands.add(operand.strip());
            int end = at + operand.length();
            if (!next.region(end, shape.length()).lookingAt()) {
                return end == shape.length() ? operands : List.of(text.strip());
            }
        }
    }
}
