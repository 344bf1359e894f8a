package dev.pgduel.logimport.traffic;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Set;

/** Where a value stands in a statement, which decides whether a parameter could stand there with the same meaning. */
public enum Place {
    /** It is an operand, an argument or a value of a row, all by itself. */
    STANDALONE,
    /** It follows the name of its type, as in {@code date '2026-01-01'}. */
    TYPED,
    /** It is a part of the syntax, as in {@code order by 1}, {@code varchar(10)} and {@code interval '30' day}. */
    FIXED;

    private static final Set<String> BEFORE_OPERAND = words(
            "( [ , + - * / % ^ < > = ~ ! @ # & | ? ?? select distinct where having on and or not case when then else"
                    + " like ilike to escape between symmetric limit offset first next returning from for in zone placing");
    private static final Set<String> TYPES =
            words("date time timestamp timestamptz interval uuid json jsonb numeric inet bytea");
    private static final Set<String> INTERVAL_FIELDS = words("year month day hour minute second");
    private static final Set<String> BEFORE_MODIFIER = words(
            "char character varchar varying bit varbit numeric decimal dec float timestamp timestamptz time timetz interval"
                    + " second current_time current_timestamp localtime localtimestamp");
    private static final Set<String> AFTER_ORDERING =
            words("limit offset fetch for having window union intersect except returning select on");
    private static final Set<String> TAKING_PARAMETERS =
            words("( select insert update delete merge with values call declare");

    /** The part of SQL that an open bracket, or the statement itself, is in. */
    private enum Clause {
        EXPRESSIONS,
        /** In ORDER BY, GROUP BY and DISTINCT ON, a number by itself is the position of a column. */
        POSITIONS,
        MODIFIERS
    }

    private static Set<String> words(String list) {
        return Set.of(list.split(" ", -1));
    }

    /** The place of each mark. It takes the tokens of a statement in lower case, with one token for each stretch of spaces. */
    static List<Place> ofMarks(List<String> spaced) {
        List<String> tokens = new ArrayList<>(List.of("", "", ""));
        BitSet glued = new BitSet();
        for (int i = 0; i < spaced.size(); i++) {
            if (!spaced.get(i).equals(" ")) {
                glued.set(tokens.size(), i > 0 && !spaced.get(i - 1).equals(" "));
                tokens.add(spaced.get(i));
            }
        }
        tokens.add("");
        boolean takesParameters = TAKING_PARAMETERS.contains(tokens.get(3));
        List<Place> places = new ArrayList<>();
        Deque<Clause> outer = new ArrayDeque<>();
        Clause clause = Clause.EXPRESSIONS;
        for (int at = 3; at < tokens.size() - 1; at++) {
            String token = tokens.get(at);
            if (token.equals("(") || token.equals("[")) {
                outer.push(clause);
                clause = token.equals("(") ? opened(tokens, at, clause) : Clause.EXPRESSIONS;
            } else if ((token.equals(")") || token.equals("]")) && !outer.isEmpty()) {
                clause = outer.pop();
            } else if (token.equals("by") || AFTER_ORDERING.contains(token)) {
                clause = token.equals("by") ? Clause.POSITIONS : Clause.EXPRESSIONS;
            } else if (token.charAt(0) == Shape.PARAMETER) {
                places.add(STANDALONE);
            } else if (token.charAt(0) == Shape.LITERAL) {
                // A letter may touch a literal, as in b'101' and 0x1F.
                boolean touchesWord = (glued.get(at) && isWord(tokens.get(at - 1)))
                        || (glued.get(at + 1) && isWord(tokens.get(at + 1)))
                        || (tokens.get(at - 1).equals("&") && tokens.get(at - 2).equals("u"));
                places.add(takesParameters && !touchesWord ? ofLiteral(tokens, at, clause) : FIXED);
            }
        }
        return places;
    }

    private static Clause opened(List<String> tokens, int at, Clause around) {
        String before = tokens.get(at - 1);
        boolean isCast = (tokens.get(at - 2).equals(":") && tokens.get(at - 3).equals(":"))
                || tokens.get(at - 2).equals("as");
        if (BEFORE_MODIFIER.contains(before) || (isCast && isWord(before))) {
            return Clause.MODIFIERS;
        }
        boolean listsPositions = (before.equals("on") && tokens.get(at - 2).equals("distinct"))
                || (around == Clause.POSITIONS && before.matches("by|,|\\(|rollup|cube|sets"));
        return listsPositions ? Clause.POSITIONS : Clause.EXPRESSIONS;
    }

    private static Place ofLiteral(List<String> tokens, int at, Clause clause) {
        String before = tokens.get(at - 1);
        String after = tokens.get(at + 1);
        if (clause == Clause.MODIFIERS
                || (clause == Clause.POSITIONS && (before.equals(",") || before.equals("(")))
                || after.equals(String.valueOf(Shape.LITERAL))
                || (before.equals("(") && tokens.get(at - 2).equals("set_config"))) {
            return FIXED;
        }
        if (TYPES.contains(before)
                || (before.equals("zone") && tokens.get(at - 3).startsWith("with"))) {
            return INTERVAL_FIELDS.contains(after) || tokens.get(at - 2).equals(".") ? FIXED : TYPED;
        }
        return BEFORE_OPERAND.contains(before) ? STANDALONE : FIXED;
    }

    private static boolean isWord(String token) {
        return !token.isEmpty() && (Character.isLetter(token.charAt(0)) || token.charAt(0) == '_');
    }
}
