package dev.pgduel.logimport.traffic;

import dev.pgduel.api.BadInputException;
import dev.pgduel.logimport.log.LogFiles;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What the sessions of a log sent: the kinds of their transactions, what is left out, and the load on each database. */
public final class Traffic {
    public final LeftOuts leftOut = new LeftOuts();
    public final Kinds kinds = new Kinds(leftOut);

    final Completeness completeness = new Completeness();
    boolean hasMillis;
    boolean hasDurations;
    boolean hasUnusedParameters;

    private final Map<String, Load> loads = new HashMap<>();

    private Traffic() {}

    /** Takes only the statements of a database and a user, where those are given. It refuses a log that lacks statements. */
    public static Traffic read(LogFiles log, @Nullable String database, @Nullable String user) {
        Traffic traffic = new Traffic();
        Sessions sessions = new Sessions(traffic, database, user);
        log.read(sessions::take);
        sessions.finish();
        traffic.completeness.check(database != null || user != null);
        if (traffic.hasUnusedParameters && log.lackContinuationLines()) {
            throw new BadInputException(
                    "The log has lost the second and later lines of its statements, as it does when it goes through grep:"
                            + " a statement has a parameter that it does not use. A DELETE may have lost its WHERE."
                            + " Name the file as the server wrote it, and choose with --database and --user.");
        }
        return traffic;
    }

    Load load(String database) {
        return loads.computeIfAbsent(database, absent -> new Load());
    }

    /** The figures of a database, with those of the sessions whose database the log does not name. */
    public Optional<Load.Rates> rates(String database) {
        Load load = new Load();
        loads.forEach((name, each) -> {
            if (name.isEmpty() || database.isEmpty() || name.equals(database)) {
                load.addAll(each);
            }
        });
        return load.rates(hasMillis);
    }

    /** False if the log's clock has whole seconds only. */
    public boolean hasMillis() {
        return hasMillis;
    }

    /** False if the log does not say how long its statements ran. */
    public boolean hasDurations() {
        return hasDurations;
    }
}
