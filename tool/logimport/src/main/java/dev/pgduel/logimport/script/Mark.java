package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.logimport.traffic.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What one value of a statement is for, as far as the text around it says.
 *
 * @param column the column that it is compared with or stored in, or empty
 * @param place for a value in a row of an INSERT its place in the row, and otherwise -1
 * @param row which of an INSERT's rows it is in
 */
record Mark(String column, int place, int row, boolean inWhere) {
    private static final String NAME = "(\"[^\"]+\"|[\\p{L}_][\\p{L}\\w$]*+)";
    private static final Pattern COMPARED = Pattern.compile(
            "(?i)(?<![\\w$])" + NAME
                    + "\\)?\\s*(?:[=<>!~@&|]+\\s*(?:any|all|\\w+\\s*[-+])?|\\s(?:not\\s+)?(?:i?like|in|between(?:\\s+.\\s+and)?))\\s*(?:\\w*\\s*\\()?[\\x01,\\s]*$|\\b(limit|offset|first|next)\\s*$");
    private static final Pattern INSERT =
            Pattern.compile("(?is)\\binsert\\s+into\\s+[^(]+?(?:\\(([^)]*)\\)[\\w\\s]*?)?\\s*\\b(values)\\s*\\(");
    private static final Pattern WHERE = Pattern.compile("(?i)\\bwhere\\b");
    private static final int LOOK_BACK = 120;

    /** Takes a statement in which every value is a {@link DraftStep#MARK}. */
    static List<Mark> allOf(String sql) {
        Matcher insert = INSERT.matcher(sql);
        boolean inserts = insert.find();
        List<String> columns = inserts && insert.group(1) != null
                ? Arrays.stream(insert.group(1).split(",")).map(Mark::plain).toList()
                : List.of();
        Matcher where = WHERE.matcher(sql);
        int whereAt = where.find() ? where.start() : sql.length();
        List<Mark> marks = new ArrayList<>();
        int depth = 0;
        int place = 0;
        int row = 0;
        boolean inRows = false;
        for (int at = 0; at < sql.length(); at++) {
            char each = sql.charAt(at);
            inRows = (inRows && (depth > 0 || !Character.isLetter(each))) || (inserts && at == insert.end(2));
            depth += !inRows ? 0 : each == '(' || each == '[' ? 1 : each == ')' || each == ']' ? -1 : 0;
            if (inRows && each == ',' && depth <= 1) {
                place = depth == 0 ? 0 : place + 1;
                row += depth == 0 ? 1 : 0;
            } else if (each == Shape.PARAMETER && inRows) {
                // A value inside further brackets, as in a subquery, is not itself what the column gets.
                marks.add(
                        depth == 1
                                ? new Mark(place < columns.size() ? columns.get(place) : "", place, row, false)
                                : new Mark("", -1, row, false));
            } else if (each == Shape.PARAMETER) {
                Matcher compared = COMPARED.matcher(sql).region(Math.max(0, at - LOOK_BACK), at);
                marks.add(new Mark(
                        compared.find() ? plain(requireNonNullElse(compared.group(1), compared.group(2))) : "",
                        -1,
                        0,
                        at > whereAt));
            }
        }
        return marks;
    }

    /** A name as the catalogue has it. */
    static String plain(String written) {
        String name = written.strip();
        return name.startsWith("\"") ? name.replace("\"", "") : name.toLowerCase(Locale.ROOT);
    }
}
