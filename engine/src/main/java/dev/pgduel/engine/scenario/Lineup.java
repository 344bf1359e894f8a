package dev.pgduel.engine.scenario;

import dev.pgduel.api.BadInputException;
import dev.pgduel.engine.process.Distribution;
import dev.pgduel.engine.process.Jdk;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Warning;
import dev.pgduel.harness.catalog.ContenderSpec;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contenders that can run, and the one among them that is the baseline. */
public record Lineup(List<Contender> contenders, Contender baseline) {

    private static final int MOST_CONTENDERS = 15;

    /** One that the JDK cannot run is skipped with a warning, unless it was asked for by name. */
    public static Lineup of(
            List<ContenderSpec> asked,
            boolean byName,
            @Nullable String baseline,
            Jdk jdk,
            ServerChoice server,
            List<Warning> warnings) {
        if (asked.size() > MOST_CONTENDERS) {
            throw new BadInputException(
                    "A run holds at most " + MOST_CONTENDERS + " contenders, for all are alive at once. Split it.");
        }
        Map<String, Contender> runnable = new LinkedHashMap<>();
        for (ContenderSpec contender : asked) {
            if (contender.label().equals(Manifest.CONTROL)) {
                throw new BadInputException(
                        "The label \"control\" belongs to the baseline's second copy, which every run has. Choose another.");
            }
            int leastJdk = Contender.Kind.of(contender) == Contender.Kind.DRIVER
                    ? Distribution.catalog().named(contender.name()).leastJdk()
                    : 0;
            if (leastJdk > jdk.feature()) {
                String why = contender.label() + " needs JDK " + leastJdk + " or later, and this is JDK "
                        + jdk.feature() + ". To include it, point --jdk or JAVA_HOME at a newer one.";
                if (byName || contender.label().equals(baseline)) {
                    throw new BadInputException(why);
                }
                warnings.add(new Warning(Warning.Kind.SKIPPED, "Skipped: " + why));
            } else if (runnable.put(contender.label(), Contender.of(contender, server)) != null) {
                throw new BadInputException("Two contenders are labelled \"" + contender.label()
                        + "\". Label one, as in --contender other=" + contender.name() + ".");
            }
        }

        Contender first = baseline == null ? runnable.values().iterator().next() : runnable.get(baseline);
        if (first == null) {
            throw BadInputException.unknown("baseline", String.valueOf(baseline), runnable.keySet());
        }
        return new Lineup(List.copyOf(runnable.values()), first);
    }

    public List<Contender> withControl() {
        return Stream.concat(contenders.stream(), Stream.of(baseline.asControl()))
                .toList();
    }
}
