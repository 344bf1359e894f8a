package dev.pgduel.runner.faults;

import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.scenario.DriverContender;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A contender as the user gave it, or with the options that its library offers against faults.
 *
 * @param variantOf the label of the contender that lacks those options
 * @param advice those options, as the user would type them
 * @param cure how to take them into production, unless the user has set one of them otherwise
 */
record FaultVariant(
        DriverContender contender, @Nullable String variantOf, List<String> advice, BuiltIn.@Nullable Cure cure) {
    /** Returns the contender, and a copy of it with the advised options that the user has not set, if there are any. */
    static List<FaultVariant> of(DriverContender contender) {
        FaultVariant plain = new FaultVariant(contender, null, List.of(), null);
        if (contender.spec().name().equals(DriverContender.OWN_NAME)) {
            return List.of(plain);
        }
        BuiltIn builtIn = Distribution.catalog().named(contender.spec().name());
        Map<String, String> advised = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        advised.putAll(builtIn.advised());
        contender.options().keySet().forEach(advised::remove);
        return advised.isEmpty()
                ? List.of(plain)
                : List.of(
                        plain,
                        new FaultVariant(
                                contender.variant(contender.label() + "+advised", advised),
                                contender.label(),
                                advised.entrySet().stream()
                                        .map(Object::toString)
                                        .toList(),
                                advised.size() == builtIn.advised().size() ? builtIn.cure() : null));
    }

    String label() {
        return contender.label();
    }

    Map<String, String> kernel() {
        return cure == null ? Map.of() : cure.kernel();
    }

    /** Whether it has options that are meant as a cure: the advised ones, or the user's own for a library. */
    boolean isCandidate() {
        return variantOf != null
                || (!contender.spec().options().isEmpty()
                        && !contender.spec().name().equals(DriverContender.OWN_NAME));
    }
}
