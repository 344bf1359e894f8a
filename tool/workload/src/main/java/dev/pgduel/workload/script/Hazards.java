package dev.pgduel.workload.script;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Script;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds, in the user's SQL, what would undo the read-only guard or leave something behind on a pooled connection. */
public final class Hazards {
    private static final Pattern LIFTS_GUARD = Pattern.compile(
            "(?i)\\b(begin|transaction)\\b[\\w\\s,]{0,100}\\bread\\s+write\\b"
                    + "|(\\b(re)?set\\s+(local\\s+|session\\s+)?\"?|set_config\\s*\\(\\s*')(default_)?transaction_read_only");
    private static final Pattern LOCKS = Pattern.compile("\\bpg_(try_)?advisory_lock(_shared)? \\(");
    private static final Pattern UNLOCKS = Pattern.compile("\\bpg_advisory_unlock\\w* \\(");
    private static final Pattern READS_SEQUENCE = Pattern.compile("\\b(currval|lastval) \\(");

    private static final Pattern OUTLASTS =
            Pattern.compile("(create( global| local)? temp(orary)? |declare |fetch ).*");

    static final String VARIABLE_AS_NAME =
            "a variable is sent as a parameter, and PostgreSQL takes none in a name or at this place. Write the text out, with a script or a branch for each value.";

    private Hazards() {}

    /** Whether some text, such as a contender's option, asks for a connection that can write. */
    public static boolean liftsGuard(String text) {
        return LIFTS_GUARD.matcher(text).find();
    }

    /** Why a statement cannot be run, with the way out. */
    static Optional<String> of(String sql, boolean inTransaction) {
        String words = words(sql);
        if (liftsGuard(words)) {
            return Optional.of(
                    "this would lift the read-only guard. Leave it out: with --allow-writes, every transaction can write.");
        }
        boolean unpaired = OUTLASTS.matcher(words).matches()
                || LOCKS.matcher(words).find() != UNLOCKS.matcher(words).find()
                || (READS_SEQUENCE.matcher(words).find() && !words.contains("nextval ("));
        return !unpaired || inTransaction
                ? Optional.empty()
                : Optional.of(
                        "statements outside a transaction may get different connections, and this one depends on its connection."
                                + " Put it between BEGIN and COMMIT with those that it belongs to."
                                + (words.contains("advisory") ? " Take a lock with pg_advisory_xact_lock." : ""));
    }

    /** The tokens of a statement in lower case, without comments, and with one space between them. */
    static String words(String sql) {
        return Sql.tokens(sql).stream()
                .filter(token -> !Tokens.isGap(token))
                .map(token -> token.toLowerCase(Locale.ROOT).replace('\n', ' '))
                .collect(joining(" "));
    }

    /** A statement for a message, with a question mark for each literal. */
    public static String withoutLiterals(String sql) {
        return Sql.tokens(sql).stream()
                .map(token -> token.matches("(?s)([eE]?'|\\$\\D|\\.?\\d).*") ? "?" : token)
                .collect(joining());
    }

    /** The word by which a script that read in its trial may still write for other values. */
    public static Optional<String> mayWrite(Script script, Set<String> names) {
        return script.sends().stream()
                .flatMap(send -> Stream.concat(
                        Stream.of(words(send.sql()).split(" ", 2)[0]).filter(first -> first.matches("call|do")),
                        Sql.tokens(send.sql()).stream()
                                .map(token -> token.toLowerCase(Locale.ROOT).replace("\"", ""))
                                .filter(names::contains)))
                .findFirst();
    }
}
