package dev.pgduel.logimport.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.workload.script.SqlSource;
import java.util.List;

/** Says why a script is left out, in words that hold no value from the log. */
final class Refusals {
    private Refusals() {}

    static BadInputException of(DatabaseException cause) {
        return new BadInputException(
                "the server refuses it: " + cause.withoutValues().replaceFirst("^ERROR: ", ""), cause);
    }

    /** Throws for the first of a script's mistakes, without the line that it quotes. */
    static void requireNone(List<SqlSource.Mistake> problems) {
        if (!problems.isEmpty()) {
            throw new BadInputException(String.valueOf(problems.get(0).getMessage())
                    .lines()
                    .findFirst()
                    .orElse("")
                    .replaceFirst("^its script, line \\d+: ", "")
                    .replaceFirst("refuses this:( ERROR:)?", "refuses it:")
                    .replaceFirst("\\.( .*)?$", ""));
        }
    }
}
