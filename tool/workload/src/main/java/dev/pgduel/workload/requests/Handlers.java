package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the variables that a request's scripts set, without running JavaScript.
 *
 * <p>pgduel cannot tell which branch of a script would run. A value of the reply needs no such knowledge, since the run stops
 * if the reply lacks it. So after a branch only such a value counts, and only if the script sets no other. Plain text
 * may come before it, or in an {@code else} or a {@code catch}, since that is what a script sets when the reply is bad.
 */
final class Handlers {
    private static final Pattern SET =
            Pattern.compile("(?:client\\.global|request\\.variables)\\.set\\(\\s*['\"`]( +)['\"`]\\s*,");
    private static final Pattern BRANCH = Pattern.compile("\\b(?:if|switch|catch|for|while)\\b|&&|\\|\\||\\?");

    /** An {@code else} or a {@code catch}, as far as the first brace inside its block. */
    private static final Pattern OTHERWISE =
            Pattern.compile("\\b(?:else\\b|catch\\b\\s*+(?:\\([^()]*+\\))?)\\s*+(?:\\{[^{}]*+)?");

    private static final Pattern DECLARATION = Pattern.compile("\\b(?:const|let|var)\\s++([\\w$]++)\\s*+=\\s*+");

    /** Any assignment to a variable or to a part of it. */
    private static final Pattern CHANGE = Pattern.compile(
            "(?<![\\w$.])([\\w$]++)(?:\\.[\\w$]++|\\[[^]\\n]*+])*+\\s*+(?:[-+*/%|&?]{0,2}=(?![=>])|\\+\\+|--)|(?:\\+\\+|--)\\s*+([\\w$]++)");

    /** A line ends a statement unless an operator carries that on. */
    private static final Pattern STATEMENT_END =
            Pattern.compile("[;,]|%}|(?<![-+*/|&?:.]\\s{0,40})\\n(?!\\s*+[-+*/|&?:.\\[(])");

    private static final Pattern ARGUMENT_END = Pattern.compile(",");

    /**
     * What one script sets a variable to.
     *
     * @param from the first line whose requests see the value
     * @param pieces null if pgduel cannot tell
     */
    record Assignment(
            String name, int line, int from, @Nullable List<Expression.Piece> pieces) {
        private boolean isPlainText() {
            return pieces != null && pieces.stream().allMatch(piece -> piece.value() == null);
        }
    }

    private record Call(Assignment assignment, boolean followsBranch, boolean isOtherwise) {}

    private Handlers() {}

    static List<Assignment> of(Block request) {
        int start = request.start().number();
        return Stream.concat(in(request.before(), start, start), in(request.after(), start, start + 1))
                .toList();
    }

    private static Stream<Assignment> in(List<Block.Line> lines, int source, int from) {
        JavaScript script = JavaScript.of(lines.stream().map(Block.Line::text).collect(joining("\n")));
        Map<String, String> variables = unchangingVariables(script);
        BitSet otherwise = new BitSet();
        script.find(OTHERWISE).forEach(block -> otherwise.set(block.start(), block.end() + 1));
        int firstBranch = script.find(BRANCH).stream()
                .mapToInt(MatchResult::start)
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        List<Call> calls = new ArrayList<>();
        int line = 0;
        int counted = 0;
        for (MatchResult set : script.find(SET)) {
            for (; counted < set.start(); counted++) {
                line += script.text().charAt(counted) == '\n' ? 1 : 0;
            }
            calls.add(new Call(
                    new Assignment(
                            script.text().substring(set.start(1), set.end(1)),
                            lines.get(line).number(),
                            from,
                            Expression.pieces(
                                            script.upTo(set.end(), ARGUMENT_END).text(), source, variables)
                                    .orElse(null)),
                    set.start() > firstBranch,
                    otherwise.get(set.start())));
        }
        return calls.stream()
                .collect(groupingBy(call -> call.assignment.name, LinkedHashMap::new, toList()))
                .values()
                .stream()
                .map(Handlers::outcome);
    }

    /** Returns what a variable holds after all the calls that may set it. */
    private static Assignment outcome(List<Call> calls) {
        Call last = calls.get(calls.size() - 1);
        if (!last.followsBranch) {
            return last.assignment;
        }
        List<Assignment> fromReply = calls.stream()
                .filter(call -> !(call.isOtherwise && call.assignment.isPlainText()))
                .map(Call::assignment)
                .dropWhile(Assignment::isPlainText)
                .toList();
        return fromReply.stream().map(Assignment::pieces).distinct().count() == 1
                ? fromReply.get(0)
                : new Assignment(last.assignment.name, last.assignment.line, last.assignment.from, null);
    }

    /** Returns the expression of each variable that is assigned where it is declared, and nowhere else. */
    private static Map<String, String> unchangingVariables(JavaScript script) {
        Map<String, Integer> changes = new HashMap<>();
        script.find(CHANGE)
                .forEach(change -> changes.merge(change.group(change.group(1) == null ? 2 : 1), 1, Integer::sum));
        Map<String, String> variables = new HashMap<>();
        for (MatchResult declaration : script.find(DECLARATION)) {
            if (changes.getOrDefault(declaration.group(1), 0) == 1) {
                variables.put(
                        declaration.group(1),
                        script.upTo(declaration.end(), STATEMENT_END).text());
            }
        }
        return variables;
    }
}
