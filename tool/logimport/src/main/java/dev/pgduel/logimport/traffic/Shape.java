package dev.pgduel.logimport.traffic;

import dev.pgduel.api.Sql;
import dev.pgduel.results.text.Printable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement without its values and comments. Statements that differ only in those have one shape. */
public final class Shape {
    /** These marks stand for a value that was written out, for one that was bound, and for the values of an IN list. */
    public static final char LITERAL = '\0';

    public static final char PARAMETER = '\1';
    public static final char LIST = '\2';

    private static final Pattern VALUES =
            Pattern.compile("(?i)(\\bin\\s*\\()\\s*[\\x00\\x01](?:\\s*,\\s*[\\x00\\x01])*+\\s*\\)|[\\x00\\x01]");
    private static final Pattern ADMINISTRATIVE = Pattern.compile(
            "\\b(pg_(?!advisory|try_advisory|sleep|notify|get_serial|typeof|column_size|current_xact)\\w+|setval|dblink\\w*|lo_\\w+port) ?\\(");
    private static final Pattern OF_A_SERVICE = Pattern.compile(
            "[( ]*(select|insert|update|delete|merge|with|values|table|call|savepoint|release|rollback|lock|set|declare|fetch|move|close|notify|create temp(orary)? table)\\b");
    private static final Pattern WRITE = Pattern.compile(
            "\\b(insert into|(?<!for |key |do )update(?: only)?|delete from(?: only)?|merge into|call) ((?:\"[^\"]+\"|[\\p{L}\\w$.])+)");
    private static final Pattern READ = Pattern.compile("\\bfrom ((?:\"[^\"]+\"|[\\p{L}\\w$.])+)|^select (\\w+) ?\\(");
    private static final int MOST_SHOWN = 100;

    /** The text, with one mark for each value. */
    public final String text;

    /** The text with one mark for all the values of an IN list. */
    public final String pattern;

    /** How many values each mark of the pattern stands for. */
    public final List<Integer> sizes = new ArrayList<>();

    /** The place of each value. */
    public final List<Place> places;

    /** The pattern in lower case with single spaces, and a question mark for each mark. */
    public final String words;

    /** A key that is equal for statements that differ only in the number of their rows, or of the values in a list. */
    public final String family;

    final Role role;

    /** Why a script cannot hold it, if it cannot. */
    final @Nullable String refusal;

    /** Whether it leaves something on its connection that a script cannot make again. */
    final boolean leavesState;

    Shape(String text) {
        this.text = text;
        pattern = VALUES.matcher(text).replaceAll(found -> {
            sizes.add((int)
                    found.group().chars().filter(each -> each <= PARAMETER).count());
            return found.group(1) == null ? found.group() : found.group(1) + LIST + ")";
        });
        List<String> tokens = Sql.tokens(spaced(text).toLowerCase(Locale.ROOT));
        places = Place.ofMarks(tokens);
        words = spaced(pattern).toLowerCase(Locale.ROOT).replaceAll("[\\x00-\\x02]", "?");
        role = Role.of(words, text.indexOf(PARAMETER) >= 0);
        family = role == Role.SAVEPOINT ? words.split(" ", 2)[0] : folded(tokens);
        leavesState = SessionState.isLeftBy(words);
        refusal = words.startsWith("copy")
                ? "COPY is not supported"
                : words.matches("(prepare|execute) .*")
                        ? "PREPARE and EXECUTE belong to one connection"
                        : role == Role.WORK
                                        && (!OF_A_SERVICE.matcher(words).lookingAt()
                                                || ADMINISTRATIVE.matcher(words).find())
                                ? "it changes the schema, looks after the server or calls another one"
                                : null;
    }

    /** With single spaces, and without the planner hints, which are the only comments that a text keeps. */
    private static String spaced(String text) {
        return text.replaceAll("(?s)/\\*\\+.*?\\*/", " ")
                .replaceAll("\\s+", " ")
                .strip();
    }

    /** Drops each value and each bracket that only repeats the one before its comma. */
    private static String folded(List<String> spaced) {
        List<String> tokens =
                spaced.stream().filter(token -> !token.equals(" ")).toList();
        List<String> kept = new ArrayList<>();
        Deque<Integer> brackets = new ArrayDeque<>();
        for (int at = 0; at < tokens.size(); at++) {
            String token = tokens.get(at);
            boolean isValue = token.charAt(0) <= PARAMETER;
            if (token.equals("(")) {
                brackets.push(kept.size());
            }
            int start = isValue ? kept.size() : token.equals(")") && !brackets.isEmpty() ? brackets.pop() : -1;
            kept.add(isValue ? "?" : token);
            if (isValue && at + 3 < tokens.size() && (tokens.get(at + 1) + tokens.get(at + 2)).equals("::")) {
                at += 3;
            }
            int length = kept.size() - start;
            if (start > length
                    && kept.get(start - 1).equals(",")
                    && kept.subList(start, kept.size()).equals(kept.subList(start - 1 - length, start - 1))) {
                kept.subList(start - 1, kept.size()).clear();
            }
        }
        return String.join(" ", kept);
    }

    /** A statement's verb and table, such as {@code insert} and {@code orders}. */
    public record Action(String verb, String table) {
        public boolean writes() {
            return !verb.equals("select");
        }

        /** The table's name without its schema, fit for the name of a file or a variable. */
        public String subject() {
            String name =
                    table.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d_]", "");
            return name.substring(0, Math.min(name.length(), 30));
        }
    }

    public Action action() {
        String spaced = spaced(pattern);
        Matcher write = WRITE.matcher(words);
        Matcher read = READ.matcher(words);
        // A quoted name keeps its letter case.
        BiFunction<Matcher, Integer, String> name = (found, group) -> spaced.length() == words.length()
                ? spaced.substring(found.start(group), found.end(group))
                : found.group(group);
        return write.find()
                ? new Action(write.group(1).split(" ", 2)[0], name.apply(write, 2))
                : new Action(
                        "select",
                        read.find()
                                ? name.apply(read, read.group(1) != null ? 1 : 2)
                                : words.startsWith("notify ") ? "notify" : "");
    }

    /** Whether it changes a setting, such as the search path. */
    public boolean isSetting() {
        return role == Role.SETTING;
    }

    /** The start of it, for a list. It holds no value. */
    String shown() {
        // SET takes a bare word as a value, and a command about a role may take a password in any form.
        String safe = words.startsWith("set ")
                ? words.replaceFirst("^(set (local |session )?(time zone|authorization|[^ =]+)).*", "$1 ...")
                : words.startsWith("create ") || words.startsWith("alter ")
                        ? words.replaceFirst("^(\\w+ (role|user|group|subscription|server))\\b.*", "$1 ...")
                        : words;
        return Printable.oneLine(safe.length() > MOST_SHOWN ? safe.substring(0, MOST_SHOWN - 3) + "..." : safe);
    }
}
