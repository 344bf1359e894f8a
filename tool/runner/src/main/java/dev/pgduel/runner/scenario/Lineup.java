package dev.pgduel.runner.scenario;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.JvmArguments;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contenders that can run, and the one among them that is the baseline. */
public record Lineup(List<Contender> contenders, Contender baseline) {

    private static final int MOST_CONTENDERS = 15;

    /**
     * Resolves the contenders. One that the JDK cannot run is skipped with a warning, unless it was asked for by name.
     */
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
            int leastJdk = Contender.leastJdk(contender);
            if (leastJdk > jdk.feature()) {
                String why = contender.label() + " needs JDK " + leastJdk + " or later, and this is JDK "
                        + jdk.feature() + ". To include it, point --jdk or JAVA_HOME at a newer one.";
                if (byName || contender.label().equals(baseline)) {
                    throw new BadInputException(why);
                }
                warnings.add(new Warning(Warning.Kind.SKIPPED, "Skipped: " + why));
            } else if (runnable.put(contender.label(), Contender.of(contender, server)) != null) {
                throw new BadInputException(
                        "Two contenders are labelled \"" + contender.label() + "\". Label one, as in --contender other="
                                + (contender.name().equals(Manifest.SERVICE) ? "shop.jar" : contender.name()) + ".");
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

    /** Gives each contender the arguments that are for all, and those written as {@code LABEL=ARGUMENT} with its label. */
    public Lineup withJvmArguments(List<String> given, Jdk jdk) {
        Map<String, List<String>> byLabel = new LinkedHashMap<>();
        contenders.forEach(contender -> byLabel.put(contender.label(), new ArrayList<>()));
        for (String text : given) {
            String[] parts = text.startsWith("-") ? new String[] {"", text} : text.split("=(?=-)", 2);
            if (parts.length == 1) {
                throw new BadInputException(
                        "Give --jvm-arg one argument of the JVM, as in --jvm-arg -Xmx1g, or for one contender as in --jvm-arg LABEL=-Xmx1g.");
            }
            if (text.contains(Passwords.STARS)) {
                throw new BadInputException(
                        "A secret in --jvm-arg was not stored. Give every --jvm-arg again on the command line.");
            }
            if (!parts[0].isEmpty() && !byLabel.containsKey(parts[0])) {
                throw BadInputException.unknown("label in --jvm-arg", parts[0], byLabel.keySet());
            }
            byLabel.forEach((label, own) ->
                    own.addAll(parts[0].isEmpty() || parts[0].equals(label) ? List.of(parts[1]) : List.of()));
        }
        byLabel.values().stream().filter(own -> !own.isEmpty()).distinct().forEach(own -> JvmArguments.check(jdk, own));
        UnaryOperator<Contender> with =
                contender -> contender.withOwnJvmArguments(requireNonNull(byLabel.get(contender.label())));
        return new Lineup(contenders.stream().map(with).toList(), with.apply(baseline));
    }
}
