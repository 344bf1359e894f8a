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
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The contenders that can run, and the one among them that is the baseline. */
public record Lineup(List<Contender> contenders, Contender baseline) {

    private static final int MOST_CONTENDERS = 15;

    /** Checks the labels, and finds the baseline, which is the first unless one is named. */
    public static Lineup of(List<? extends Contender> contenders, @Nullable String baseline) {
        if (contenders.size() > MOST_CONTENDERS) {
            throw new BadInputException(
                    "A run holds at most " + MOST_CONTENDERS + " contenders, for all are alive at once. Split it.");
        }
        Map<String, Contender> byLabel = new LinkedHashMap<>();
        for (Contender contender : contenders) {
            if (contender.isControl()) {
                throw new BadInputException(
                        "The label \"control\" belongs to the baseline's second copy, which every run has. Choose another.");
            }
            if (byLabel.put(contender.label(), contender) != null) {
                throw new BadInputException("Two contenders are labelled \"" + contender.label()
                        + "\". Label one, by writing other= before it.");
            }
        }
        Contender first = baseline == null ? contenders.get(0) : byLabel.get(baseline);
        if (first == null) {
            throw BadInputException.unknown("baseline", String.valueOf(baseline), byLabel.keySet());
        }
        return new Lineup(List.copyOf(contenders), first);
    }

    /** Resolves some drivers. One that the JDK cannot run is skipped with a warning, unless it was asked for by name. */
    public static Lineup ofDrivers(
            List<ContenderSpec> asked,
            boolean byName,
            @Nullable String baseline,
            Jdk jdk,
            ServerChoice server,
            Consumer<Warning> warn) {
        List<DriverContender> runnable = new ArrayList<>();
        for (ContenderSpec contender : asked) {
            int leastJdk = DriverContender.leastJdk(contender);
            String why = "needs JDK " + leastJdk + " or later, and this is JDK " + jdk.feature()
                    + ". To include it, point --jdk or JAVA_HOME at a newer one.";
            if (leastJdk <= jdk.feature()) {
                runnable.add(DriverContender.of(contender, server));
            } else if (byName || contender.label().equals(baseline)) {
                throw new BadInputException(contender.label() + " " + why);
            } else {
                warn.accept(new Warning(Warning.Kind.SKIPPED, contender.label() + " was skipped, since it " + why));
            }
        }
        return of(runnable, baseline);
    }

    /** Those of the contenders that are drivers. */
    public List<DriverContender> drivers() {
        return drivers(contenders);
    }

    static List<DriverContender> drivers(List<Contender> contenders) {
        return contenders.stream()
                .filter(DriverContender.class::isInstance)
                .map(DriverContender.class::cast)
                .toList();
    }

    public List<Contender> withControl() {
        return Stream.concat(contenders.stream(), Stream.of(baseline.labelled(Manifest.CONTROL)))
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
