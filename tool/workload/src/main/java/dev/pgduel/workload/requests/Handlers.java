package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the variables that a request's scripts set, without running JavaScript.
 *
 * <p>pgduel cannot tell which branch of a script would run. So a variable that is set after a branch counts only if it comes
 * from the reply and nothing else has set it. Were that branch not taken, an editor would have no value to send.
 */
final class Handlers {
    private static final Pattern SET =
            Pattern.compile("(?:client\\.global|request\\.variables)\\.set\\(\\s*['\"`]( +)['\"`]\\s*,");

    /** A keyword that starts a branch, or an operator that decides whether a call on the client is made. */
    private static final Pattern BRANCH =
            Pattern.compile("\\b(?:if|switch|catch|for|while)\\b|[&|?:][\\s(]*+(?=client\\.|request\\.variables)");

    private static final Pattern DECLARATION = Pattern.compile("\\b(?:const|let|var)\\s++([\\w$]++)\\s*+=\\s*+");

    /** Any assignment to a variable or to a part of it. */
    private static final Pattern CHANGE = Pattern.compile(
            "(?<![\\w$.])([\\w$]++)(?:\\.[\\w$]++|\\[[^]\\n]*+])*+\\s*+(?:[-+*/%|&?]{0,2}=(?![=>])|\\+\\+|--)|(?:\\+\\+|--)\\s*+([\\w$]++)");

    /** A line ends a statement unless an operator carries that on. */
    private static final Pattern STATEMENT_END =
            Pattern.compile("[;,]|%}|(?<![-+*/|&?:.]\\s{0,40})\\n(?!\\s*+[-+*/|&?:.\\[(])");

    private static final Pattern ARGUMENT_END = Pattern.compile(",");

    /**
     * One call that sets a variable.
     *
     * @param from the first line whose requests see the value
     * @param pieces null if pgduel cannot tell
     */
    record Assignment(
            String name,
            int line,
            int from,
            boolean followsBranch,
            @Nullable List<Expression.Piece> pieces) {}

    private Handlers() {}

    static List<Assignment> of(Block request) {
        int start = request.start().number();
        return Stream.concat(in(request.before(), start, start), in(request.after(), start, start + 1))
                .toList();
    }

    /** Returns what a variable holds after these calls, which are all that have set it. It is empty if pgduel cannot tell. */
    static Optional<List<Expression.Piece>> outcome(List<Assignment> calls) {
        Assignment last = calls.get(calls.size() - 1);
        return Optional.ofNullable(last.pieces)
                .filter(pieces -> !last.followsBranch
                        || (pieces.stream().anyMatch(piece -> piece.value() != null)
                                && calls.stream().allMatch(call -> pieces.equals(call.pieces))));
    }

    private static Stream<Assignment> in(List<Block.Line> lines, int source, int from) {
        JavaScript script = JavaScript.of(lines.stream().map(Block.Line::text).collect(joining("\n")));
        Map<String, String> variables = unchangingVariables(script);
        int firstBranch = script.find(BRANCH).stream()
                .mapToInt(MatchResult::start)
                .findFirst()
                .orElse(Integer.MAX_VALUE);
        List<Assignment> calls = new ArrayList<>();
        int line = 0;
        int counted = 0;
        for (MatchResult set : script.find(SET)) {
            for (; counted < set.start(); counted++) {
                line += script.text().charAt(counted) == '\n' ? 1 : 0;
            }
            calls.add(new Assignment(
                    script.text().substring(set.start(1), set.end(1)),
                    lines.get(line).number(),
                    from,
                    set.start() > firstBranch,
                    Expression.pieces(script.upTo(set.end(), ARGUMENT_END).text(), source, variables)
                            .orElse(null)));
        }
        return calls.stream();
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
