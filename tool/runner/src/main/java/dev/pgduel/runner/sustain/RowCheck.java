package dev.pgduel.runner.sustain;

import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Holds a table's growth to the rows that were acknowledged. */
final class RowCheck {
    private static final String NAME = "(?:\"[^\"]+\"|[\\p{L}_][\\p{L}\\d_$]*)";

    /** An upsert acknowledges rows that it does not add. */
    private static final Pattern INSERT =
            Pattern.compile("(?is)(?!.*\\bdo\\s+update\\b)\\s*insert\\s+into\\s+(" + NAME + "(?:\\." + NAME + ")?).*");

    private final LegDatabase database;
    private final Optional<String> table;
    private final long before;

    RowCheck(LegDatabase database, Optional<String> table) {
        this.database = database;
        this.table = table;
        before = table.map(this::count).orElse(0L);
    }

    /** The table that a statement inserts into, if it is a plain insert. */
    static Optional<String> tableOf(String sql) {
        return Optional.of(INSERT.matcher(sql)).filter(Matcher::matches).map(insert -> insert.group(1));
    }

    private long count(String name) {
        try (ServerSession session = database.session()) {
            return session.number("select count(*) from " + name);
        }
    }

    /** Ends the leg with its count. Others may write to a table of the user's, so only one of the run's own fails it. */
    void end(RunOfLegs legs, Leg leg, Leg.End end, boolean ownTable) throws IOException {
        end(legs, leg, end, table.map(name -> count(name) - before).orElse(null), ownTable);
    }

    /** Ends a leg whose store gained the given number of rows, which is null if they were not counted. */
    static void end(RunOfLegs legs, Leg leg, Leg.End end, @Nullable Long gained, boolean ownTable) throws IOException {
        legs.recorder().endLeg(new Leg.End(end.acknowledged(), gained, end.errors(), end.jobs()));
        if (gained == null) {
            legs.run()
                    .warn(
                            Warning.Kind.SKIPPED,
                            "The rows were not counted at the end, because the statement is not a plain insert.");
        } else if (gained != end.acknowledged()) {
            String found = "The table of " + leg.label() + " gained " + Numbers.count(gained, "row") + ", but "
                    + Numbers.plain((double) end.acknowledged()) + " were acknowledged.";
            if (ownTable) {
                throw new RunException(
                        found + " No figure of it can be trusted, unless a trigger or a rule explains that.");
            }
            legs.run().warn(Warning.Kind.ROWS_DIFFER, found + " Something else may have written to it.");
        }
        if (end.errors() > 0) {
            legs.run()
                    .warn(
                            Warning.Kind.ERRORS,
                            "The server refused " + Numbers.count(end.errors(), "call") + " of " + leg.label()
                                    + ". They are not counted as rows.");
        }
    }
}
