package dev.pgduel.runner.scenario;

import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Warning;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.testbed.TestbedException;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The placements that a run can really have.
 *
 * @param split null where none of them is split
 */
public record Placements(List<Cores> each, @Nullable CoreSplit split) {

    /** Takes those that were asked for, or else the usual one. Where the cores cannot be split, they are shared. */
    public static Placements of(
            List<Cores> asked, Cores usual, ServerChoice server, Supplier<CoreSplit> machine, List<Warning> warnings) {
        boolean usersServer = server.database() != null;
        List<Cores> wanted =
                asked.isEmpty() ? List.of(usersServer ? Cores.SHARED : usual) : List.copyOf(new TreeSet<>(asked));
        if (!wanted.contains(Cores.SPLIT)) {
            return new Placements(wanted, null);
        }
        try {
            CoreSplit split = machine.get();
            if (usersServer) {
                warnings.add(
                        new Warning(
                                Warning.Kind.SHARED_CORES,
                                "The measured JVMs have half of the cores, but pgduel does not move your server. If it is on this machine, it may use their half too."));
            }
            return new Placements(wanted, split);
        } catch (TestbedException e) {
            warnings.add(new Warning(
                    Warning.Kind.SHARED_CORES,
                    "The JVMs and the database share the cores, because " + e.getMessage()
                            + ". That can change their order."));
            return new Placements(List.of(Cores.SHARED), null);
        }
    }
}
