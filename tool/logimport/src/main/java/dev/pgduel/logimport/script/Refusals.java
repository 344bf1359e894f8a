package dev.pgduel.logimport.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.script.Trial;
import java.util.List;

/**
 * Says why a script is left out, in words that hold no value from the log. A function can raise any SQLSTATE with any
 * text, so no message of the server is ever repeated.
 */
final class Refusals {
    private static final String REFUSED = "the server refuses it";

    private Refusals() {}

    static BadInputException of(DatabaseException cause) {
        String meaning = switch (cause.reason()) {
            case "42P01", "42883", "42704" ->
                ": a table, a function or a type is not found. A log does not show a search path that was"
                        + " given at login, as currentSchema is. If the service has one, end the dump with"
                        + " ALTER ROLE CURRENT_USER SET search_path = NAME, or put currentSchema in the URL of --db";
            case "42703", "3F000" -> ": a column or a schema is not found. Use a copy from after the log";
            case "42501" ->
                ": the logged role lacks a privilege, or your login cannot take that role."
                        + " Start the dump with the output of pg_dumpall --roles-only --no-role-passwords, or log in as a member of that role";
            case "23505" -> ": it repeats a unique key, and a new key could change the work that it does";
            case "23503" -> ": it breaks a foreign key";
            case Trial.READ_ONLY_TRANSACTION -> ": it writes in a read-only transaction";
            default -> "";
        };
        return new BadInputException(REFUSED + " with SQLSTATE " + cause.reason() + meaning, cause);
    }

    /** The refusal of a transaction that does more than read, on a server of the user's. */
    static BadInputException onlyReads() {
        return new BadInputException("it may write or lock, and an import with --db only reads."
                + " To replay it on a private server, import with --setup @dump.sql");
    }

    /** Throws for the first of a script's mistakes, without the line that it quotes. */
    static void requireNone(List<SqlSource.Mistake> problems) {
        if (!problems.isEmpty()) {
            // The report puts its own full stop after a reason.
            throw new BadInputException(problems.get(0).problem().replaceFirst("\\.$", ""));
        }
    }
}
