package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One statement of a script that is being drafted, with the variable at each of its marks. */
final class Step {
    static final String MARK = String.valueOf(Shape.PARAMETER);

    private static final String NAME = "(\"[^\"]+\"|[\\p{L}_][\\p{L}\\w$]*)";
    private static final Pattern COMPARED = Pattern.compile(
            "(?i)" + NAME
                    + "\\)?\\s*(?:[=<>!~@&|]+\\s*(?:any|all|\\w+\\s*[-+])?|\\s(?:not\\s+)?(?:i?like|in|between(?:\\s+.\\s+and)?))\\s*(?:\\w*\\s*\\()?[\\x01,\\s]*$|\\b(limit|offset|first|next)\\s*$");
    private static final Pattern INSERT =
            Pattern.compile("(?is)\\binsert\\s+into\\s+[^(]+?(?:\\(([^)]*)\\)[\\w\\s]*?)?\\s*\\b(values)\\s*\\(");
    private static final Pattern WHERE = Pattern.compile("(?i)\\bwhere\\b");
    private static final Pattern TYPED = Pattern.compile(
            "(?i)\\b(date|time|timestamp(?:tz)?(?:\\s+with(?:out)?\\s+time\\s+zone)?|interval|uuid|jsonb?|numeric|inet|bytea)\\s*$");

    /**
     * What one mark is for, as far as the text around it says.
     *
     * @param column the column that it is compared with or stored in, or empty
     * @param place for an INSERT its place in the row, and otherwise -1
     * @param row which of an INSERT's rows it is in
     */
    record Mark(String column, int place, int row, boolean inWhere) {}

    final Shape shape;
    final Shape.Action action;

    /** The calls of the sample that run it. */
    final BitSet calls = new BitSet();

    final List<Variable> variables = new ArrayList<>();

    /** Lines that stand before it. */
    final List<String> preparations = new ArrayList<>();

    List<Mark> marks = List.of();
    String sql;
    String ending = ";";

    Step(Shape shape) {
        this.shape = shape;
        action = shape.action();
        sql = shape.pattern;
    }

    /** Takes its final text, in which every value is a {@link #MARK}. */
    void write(String text) {
        sql = text;
        Matcher insert = INSERT.matcher(sql);
        boolean inserts = insert.find();
        List<String> columns = inserts && insert.group(1) != null
                ? Arrays.stream(insert.group(1).split(",")).map(Step::plain).toList()
                : List.of();
        Matcher where = WHERE.matcher(sql);
        int whereAt = where.find() ? where.start() : sql.length();
        marks = new ArrayList<>();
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
                marks.add(new Mark(place < columns.size() ? columns.get(place) : "", place, row, false));
            } else if (each == Shape.PARAMETER) {
                Matcher compared = COMPARED.matcher(sql).region(Math.max(0, at - 120), at);
                marks.add(new Mark(
                        compared.find() ? plain(requireNonNullElse(compared.group(1), compared.group(2))) : "",
                        -1,
                        0,
                        at > whereAt));
            }
        }
    }

    /** A name as the catalogue has it. */
    static String plain(String written) {
        String name = written.strip();
        return name.startsWith("\"") ? name.replace("\"", "") : name.toLowerCase(Locale.ROOT);
    }

    String text() {
        StringBuilder text = new StringBuilder();
        String[] pieces = sql.split(MARK, -1);
        for (int i = 0; i < variables.size(); i++) {
            Variable variable = variables.get(i);
            Matcher typed = TYPED.matcher(pieces[i]);
            // A type may stand before a string, but only after a parameter.
            text.append(
                    variable.written == null && typed.find()
                            ? pieces[i].substring(0, typed.start()) + variable.sent() + "::" + typed.group(1)
                            : pieces[i]
                                    + (pieces[i].matches("(?s).*[\\w:]") && variable.written == null ? " " : "")
                                    + variable.sent());
        }
        return (text + pieces[variables.size()]).replace("\r", "") + ending;
    }
}
