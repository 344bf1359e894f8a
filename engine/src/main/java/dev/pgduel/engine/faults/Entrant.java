package dev.pgduel.engine.faults;

import dev.pgduel.engine.process.Distribution;
import dev.pgduel.engine.scenario.Contender;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A contender as the user gave it, or with some of the options that its library offers against faults.
 *
 * @param variantOf the label of the contender that lacks those options
 * @param advice those options, as the user would type them
 */
record Entrant(Contender contender, @Nullable String variantOf, List<String> advice) {
    /** The contender as it is, and with all the advised options that the user has not set, if there are any. */
    static List<Entrant> of(Contender contender) {
        Entrant plain = new Entrant(contender, null, List.of());
        Map<String, String> advised = advised(contender);
        return advised.isEmpty() ? List.of(plain) : List.of(plain, with(contender, "advised", advised));
    }

    /** The contender with each advised option alone. */
    static List<Entrant> withEachOption(Contender contender) {
        return advised(contender).entrySet().stream()
                .map(option -> with(contender, option.getKey(), Map.ofEntries(option)))
                .toList();
    }

    private static Entrant with(Contender contender, String name, Map<String, String> options) {
        return new Entrant(
                contender.variant(contender.label() + "+" + name, options),
                contender.label(),
                options.entrySet().stream().map(Object::toString).toList());
    }

    private static Map<String, String> advised(Contender contender) {
        Map<String, String> advised = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        if (!contender.spec().name().equals(Contender.OWN_NAME)) {
            advised.putAll(Distribution.catalog().named(contender.spec().name()).advised());
        }
        contender.options().keySet().forEach(advised::remove);
        return advised;
    }
}
