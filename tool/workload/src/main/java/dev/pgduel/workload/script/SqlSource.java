package dev.pgduel.workload.script;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.results.input.SqlFile;
import dev.pgduel.results.text.Printable;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL that the user gave.
 *
 * @param origin its file or option, for messages
 * @param isImported whether it is a script of an imported scenario. Its literals and its variables then hold values from a log,
 *     which nothing may store or print.
 */
public record SqlSource(String origin, String text, boolean isImported) {
    /** A long line is shown only for this many characters on each side of the mistake. */
    private static final int SHOWN = 70;

    private static final Pattern PASSWORD = Pattern.compile(
            "(?i)\\b(?:(?:create|alter)\\s+(?:role|user|group)|options)\\b[^;]{0,2000}?\\b(password)\\s+(?:e?'|u&'|\\$)");

    private static final int MOST_SHOWN = 40;

    /** The text that follows a script's share in the first line of an imported script. */
    public static final String IMPORTED = " of the calls.";

    private static final Pattern IMPORTED_HEADER = Pattern.compile("-- <?[\\d.]+%" + Pattern.quote(IMPORTED));

    /** Refuses a password, because a run stores its scripts, and a message may quote any SQL. */
    public SqlSource {
        Matcher password = PASSWORD.matcher(text);
        if (password.find()) {
            throw new BadInputException(
                    origin + ", line "
                            + text.substring(0, password.start(1) + 1).lines().count()
                            + ": this sets a password, and pgduel may print or store your SQL. Run that statement yourself, before pgduel.");
        }
    }

    public SqlSource(String origin, String text) {
        this(origin, text, opensAsImported(text));
    }

    public static SqlSource read(Path file, int mostMegabytes) {
        return new SqlSource(file.toString(), SqlFile.read(file, mostMegabytes));
    }

    /** Whether a script opens with the comment that {@code pgduel import} writes, which marks it outside its scenario too. */
    public static boolean opensAsImported(String text) {
        return IMPORTED_HEADER.matcher(text).lookingAt();
    }

    public SqlSource asImported() {
        return new SqlSource(origin, text, true);
    }

    /** The refusal of what stands at an offset. */
    public static final class Mistake extends BadInputException {
        private static final long serialVersionUID = 1;

        final int offset;
        private final String problem;

        private Mistake(int offset, String problem, String message) {
            super(message);
            this.offset = offset;
            this.problem = problem;
        }

        /** What is wrong, with no place, no quotation from the SQL and no text of the server's. */
        public String problem() {
            return problem;
        }
    }

    /** Throws one refusal for all these problems, if there are any. */
    public static void refuse(List<? extends BadInputException> problems) {
        List<String> all = problems.stream()
                .map(each -> String.valueOf(each.getMessage()))
                .distinct()
                .toList();
        if (!all.isEmpty()) {
            throw new BadInputException((all.size() == 1
                            ? ""
                            : "The scripts have " + all.size() + " problems"
                                    + (all.size() > MOST_SHOWN ? ", of which these are the first.\n" : ".\n"))
                    + all.stream().limit(MOST_SHOWN).collect(joining("\n")));
        }
    }

    /** The file or option and the line of an offset. */
    String place(int offset) {
        return origin + ", line "
                + (text.chars().limit(offset).filter(each -> each == '\n').count() + 1);
    }

    /** The refusal of what stands at an offset, with its line and a caret. */
    Mistake mistake(int offset, String problem) {
        return mistake(offset, problem, problem);
    }

    private Mistake mistake(int offset, String brief, String problem) {
        if (isImported()) {
            return new Mistake(offset, brief, place(offset) + ": " + problem);
        }
        int lineStart = text.lastIndexOf('\n', offset - 1) + 1;
        int lineEnd = (text + "\n").indexOf('\n', offset);
        int from = Math.max(lineStart, offset - SHOWN);
        return new Mistake(
                offset,
                brief,
                place(offset) + ": " + problem + "\n  "
                        + text.substring(from, Math.min(lineEnd, offset + SHOWN))
                                .replace('\t', ' ') + "\n  " + " ".repeat(text.codePointCount(from, offset)) + "^");
    }

    /** Makes the mistake for a statement at this offset that the server has refused. */
    Mistake refused(int offset, DatabaseException cause, String remedy) {
        return mistake(
                offset,
                "the server refuses it",
                "the server refuses this: "
                        + (isImported() ? Script.withoutText(cause).getMessage() : reason(cause)) + ". " + remedy);
    }

    /** The server's reason for a refusal, in one line. */
    public static String reason(DatabaseException cause) {
        return Printable.oneLine(String.valueOf(cause.getMessage()))
                .replaceFirst("\\s+Position: \\d+", "")
                .replaceFirst("\\.$", "");
    }
}
