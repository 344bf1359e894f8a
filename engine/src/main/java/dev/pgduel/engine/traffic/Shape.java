package dev.pgduel.engine.traffic;

import dev.pgduel.format.text.Printable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A statement without its values and comments. Statements that differ only in those have one shape. */
final class Shape {
    /** These stand for a value that was written out, for one that was bound, and for the values of an IN list. */
    static final char LITERAL = '\0';

    static final char PARAMETER = '\1';
    static final char LIST = '\2';

    private static final Pattern VALUES =
            Pattern.compile("(?i)(\\bin\\s*\\()\\s*[\\x00\\x01](?:\\s*,\\s*[\\x00\\x01])*+\\s*\\)|[\\x00\\x01]");
    private static final Pattern REPEATED_VALUE = Pattern.compile("(\\?(?:::\\w+)?)(?: ?, ?\\1(?![\\w:]))++");
    private static final Pattern REPEATED_ROW =
            Pattern.compile("(\\((?:[^()]|\\([^()]*+\\)){1,1000}+\\))(?: ?, ?\\1)++");
    private static final Pattern OWN = Pattern.compile(
            "(set (?!local |transaction |constraints )|show |reset |discard |deallocate |unlisten ).*"
                    + "|select (\\x00|version ?\\(\\)|current_(schema|database|catalog|user)s?( ?\\(.?\\))?|current_setting ?\\(.\\))( as \\w+)?"
                    + "|(?!insert |update |delete ).*\\b(information_schema\\.|pg_catalog\\.pg_|(from|join) pg_(?!sleep|advisory|try_advisory)\\w).*",
            Pattern.DOTALL);
    private static final Pattern ADMINISTRATIVE = Pattern.compile(
            "\\b(pg_(?!advisory|try_advisory|sleep|notify|get_serial|typeof|column_size|current_xact)\\w+|setval|dblink\\w*|lo_\\w+port) ?\\(");
    private static final Pattern OF_A_SERVICE = Pattern.compile(
            "[( ]*(select|insert|update|delete|merge|with|values|table|call|savepoint|release|rollback|lock|set|declare|fetch|move|close|notify|create temp(orary)? table)\\b.*",
            Pattern.DOTALL);
    private static final Pattern WRITE = Pattern.compile(
            "\\b(insert into|(?<!for |key |do )update(?: only)?|delete from|merge into|call) ((?:\"[^\"]+\"|[\\p{L}\\w$.])+)");
    private static final Pattern READ = Pattern.compile("\\bfrom ((?:\"[^\"]+\"|[\\p{L}\\w$.])+)|^select (\\w+) ?\\(");

    /** What a statement is to a session. */
    enum Role {
        BEGIN,
        COMMIT,
        ROLLBACK,
        /** A setting, a check of the connection or a look-up in the catalogue, as drivers and pools send them. */
        OWN,
        WORK
    }

    /** The text, with one mark for each value, or for each list of them. */
    final String pattern;

    /** How many values each mark stands for. */
    final List<Integer> sizes = new ArrayList<>();

    /** The text in lower case with single spaces, and a question mark for each value. */
    final String words;

    /** The same for statements that differ in the number of their rows or of an array's elements. */
    final String family;

    final Role role;

    /** Why a script cannot hold it, if it cannot. */
    final @Nullable String refusal;

    private @Nullable String shown;

    Shape(String text) {
        pattern = VALUES.matcher(text).replaceAll(found -> {
            sizes.add((int)
                    found.group().chars().filter(each -> each <= PARAMETER).count());
            return found.group(1) == null ? found.group() : found.group(1) + LIST + ")";
        });
        String lower = pattern.toLowerCase(Locale.ROOT).replaceAll("\\s+", " ");
        words = lower.replaceAll("[\\x00-\\x02]", "?");
        family = REPEATED_ROW
                .matcher(REPEATED_VALUE.matcher(words).replaceAll("$1"))
                .replaceAll("$1");
        role = words.matches("(begin|start transaction)\\b.*")
                ? Role.BEGIN
                : words.matches("(commit|end)( work| transaction)?( and( no)? chain)?|prepare transaction.*")
                        ? Role.COMMIT
                        : words.matches("(rollback|abort)( work| transaction)?( and( no)? chain)?")
                                ? Role.ROLLBACK
                                : OWN.matcher(lower).matches() ? Role.OWN : Role.WORK;
        refusal = words.startsWith("copy")
                ? "COPY is not supported"
                : words.matches("(prepare|execute) .*")
                        ? "PREPARE and EXECUTE belong to one connection"
                        : role == Role.WORK
                                        && (!OF_A_SERVICE.matcher(words).matches()
                                                || ADMINISTRATIVE.matcher(words).find())
                                ? "it changes the schema or looks after the server"
                                : null;
    }

    /** What it does and to which table, as in {@code insert} and {@code orders}. */
    record Action(String verb, String table) {
        boolean writes() {
            return !verb.equals("select");
        }

        /** The table's name without its schema, fit for the name of a file or a variable. */
        String subject() {
            String name =
                    table.replaceFirst(".*\\.", "").toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d_]", "");
            return name.substring(0, Math.min(name.length(), 30));
        }
    }

    Action action() {
        String spaced = pattern.replaceAll("\\s+", " ");
        Matcher write = WRITE.matcher(words);
        Matcher read = READ.matcher(words);
        // A quoted name keeps its letter case.
        BiFunction<Matcher, Integer, String> name = (found, group) -> spaced.length() == words.length()
                ? spaced.substring(found.start(group), found.end(group))
                : found.group(group);
        return write.find()
                ? new Action(write.group(1).split(" ", 2)[0], name.apply(write, 2))
                : new Action("select", read.find() ? name.apply(read, read.group(1) != null ? 1 : 2) : "");
    }

    /** The start of it, for a list. It holds no value. */
    String shown() {
        if (shown == null) {
            shown = start();
        }
        return shown;
    }

    private String start() {
        String line = Printable.oneLine(
                words.matches("(create|alter) (role|user|group|subscription|server)\\b.*")
                        ? words.replaceFirst("(\\w+ \\w+).*", "$1 ...")
                        : words);
        return line.length() > 100 ? line.substring(0, 97) + "..." : line;
    }
}
