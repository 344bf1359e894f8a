package dev.pgduel.logimport.script;

import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the columns that the WHERE of an UPDATE or a DELETE holds to one value each, whatever else it says. */
final class Equalities {
    private static final Pattern OF_ONE_TABLE = Pattern.compile("(?is)(update|delete\\s+from)\\b.*");
    private static final Pattern EQUALITY =
            Pattern.compile("(?:\\S+ \\. )*(\"[^\"]+\"|[\\p{L}_][\\p{L}\\w$]*) = \\x01(\\d+)(?: : : \\w+)?");

    private Equalities() {}

    /**
     * Gives the number of the mark for each such column. It is empty for a statement that joins other tables.
     *
     * @param sql a statement in which every value is a {@link DraftStep#MARK}
     */
    static Map<String, Integer> of(String sql) {
        List<String> tokens = new ArrayList<>();
        int marks = 0;
        for (String token : Sql.tokens(sql)) {
            if (!token.isBlank() && !token.startsWith("/*")) {
                tokens.add(token.equals(DraftStep.MARK) ? token + marks++ : token);
            }
        }
        List<List<String>> parts = split(tokens, "where");
        Map<String, Integer> found = new LinkedHashMap<>();
        if (OF_ONE_TABLE.matcher(sql).matches()
                && parts.size() == 2
                && split(
                                        parts.get(0)
                                                .subList(
                                                        Math.min(2, parts.get(0).size()),
                                                        parts.get(0).size()),
                                        "from|using")
                                .size()
                        == 1) {
            collect(split(parts.get(1), "returning").get(0), found);
        }
        return found;
    }

    private static void collect(List<String> condition, Map<String, Integer> found) {
        // With one of these, an AND need not join two conditions that must both hold.
        if (split(condition, "or|between|case").size() > 1) {
            return;
        }
        for (List<String> part : split(condition, "and")) {
            Matcher equality = EQUALITY.matcher(String.join(" ", part));
            if (equality.matches()) {
                found.put(Mark.plain(equality.group(1)), Integer.valueOf(equality.group(2)));
            } else if (isBracketed(part)) {
                collect(part.subList(1, part.size() - 1), found);
            }
        }
    }

    private static boolean isBracketed(List<String> part) {
        return part.size() > 2
                && part.get(0).equals("(")
                && !part.get(1).matches("(?i)select|with|values")
                && split(part, ".*").size() == 2;
    }

    /** Splits at the tokens that match and stand outside all brackets. A bracket's end counts as such a token. */
    private static List<List<String>> split(List<String> tokens, String words) {
        Predicate<String> splits = Pattern.compile(words, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .asMatchPredicate();
        List<List<String>> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int at = 0; at < tokens.size(); at++) {
            depth += tokens.get(at).equals("(") ? 1 : tokens.get(at).equals(")") ? -1 : 0;
            if (depth == 0 && splits.test(tokens.get(at))) {
                parts.add(tokens.subList(start, at));
                start = at + 1;
            }
        }
        parts.add(tokens.subList(start, tokens.size()));
        return parts;
    }
}
