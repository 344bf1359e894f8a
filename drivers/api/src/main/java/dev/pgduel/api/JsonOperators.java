package dev.pgduel.api;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells PostgreSQL's operators {@code ?}, {@code ?|}, {@code ?&} and {@code @?} from a placeholder, by what stands around them. */
final class JsonOperators {
    /** The key words that a value may follow or be followed by. Any other word is a name, and so an operand. */
    private static final Set<String> KEY_WORDS = Set.of(
            ("all and any as asc asymmetric at between both by case collate cross current default desc distinct do else end"
                            + " escape except fetch filter first following for from full group groups having ilike in inner intersect interval into is isnull join leading left like limit"
                            + " natural next not notnull nulls offset on only or order overlaps percent placing preceding range returning right row rows select set similar some symmetric"
                            + " then to trailing union using values variadic when where window with zone")
                    .split(" ", -1));

    private JsonOperators() {}

    /** A placeholder is an operand itself, so one never stands between two others. */
    static boolean isAt(List<String> tokens, int at) {
        int first = at > 0 && tokens.get(at - 1).equals("@") ? at - 1 : at;
        int last = at + 1 < tokens.size() && tokens.get(at + 1).matches("[|&]") ? at + 1 : at;
        String before = neighbour(tokens, first, -1);
        String after = neighbour(tokens, last, 1);
        return (before.matches("[)\\]]") || isOperand(before)) && (after.equals("(") || isOperand(after));
    }

    private static boolean isOperand(String token) {
        return token.equals("?")
                || (token.matches("(?s)[\\p{L}\\d_'\"$].*") && !KEY_WORDS.contains(token.toLowerCase(Locale.ROOT)));
    }

    /** The nearest token in one direction that is no space and no comment. */
    private static String neighbour(List<String> tokens, int from, int step) {
        for (int at = from + step; at >= 0 && at < tokens.size(); at += step) {
            if (!tokens.get(at).isBlank()
                    && !tokens.get(at).startsWith("--")
                    && !tokens.get(at).startsWith("/*")) {
                return tokens.get(at);
            }
        }
        return "";
    }
}
