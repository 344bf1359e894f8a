package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.results.summary.Metric;
import dev.pgduel.results.text.Numbers;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * How much worse a gate lets each figure become.
 *
 * @param shares for errors a rise in the share of calls that fail, and for the others a change of the figure itself
 * @param ofService the limits on the figures that only a service has
 * @param named whether the user named the figures, so that one that cannot be checked is not passed over
 */
public record Limits(Map<Metric, Double> shares, Map<ServiceFigure, Double> ofService, boolean named) {
    /** By default the share of calls that fail may rise by a tenth of a percentage point. */
    private static final double USUAL_ERRORS = 0.001;

    private static final Pattern LIMIT = Pattern.compile("\\s*(?:(\\w+)\\s*:)?\\s*(\\d{1,3}(?:\\.\\d{1,9})?)\\s*%\\s*");

    /** Returns the limits that a bare percentage stands for. */
    public static Limits of(double share) {
        return new Limits(
                new EnumMap<>(Map.of(Metric.RATE, share, Metric.MEAN, share, Metric.ERRORS, USUAL_ERRORS)),
                Map.of(),
                false);
    }

    /**
     * Reads {@code 5%}, or a list such as {@code rate:5%,p99:10%}. Bad text gets an {@link IllegalArgumentException}
     * that names the fault.
     */
    public static Limits parse(String text) {
        Map<Metric, Double> shares = new EnumMap<>(Metric.class);
        Map<ServiceFigure, Double> ofService = new EnumMap<>(ServiceFigure.class);
        String[] parts = text.split(",", -1);
        for (String part : parts) {
            Matcher limit = LIMIT.matcher(part);
            if (!limit.matches() || (limit.group(1) == null && parts.length > 1)) {
                throw new IllegalArgumentException(
                        "\"" + text
                                + "\" is not a limit. Write a percentage with its % sign (5%), or a list of them (errors:0.1%,rate:5%,p99:10%).");
            }
            double share = new BigDecimal(limit.group(2)).movePointLeft(2).doubleValue();
            Optional<ServiceFigure> own = Stream.of(ServiceFigure.values())
                    .filter(each -> each.toString().equalsIgnoreCase(limit.group(1)))
                    .findFirst();
            if (own.isPresent()) {
                if (ofService.put(own.get(), share) != null) {
                    throw new IllegalArgumentException(own.get() + " has two limits. Keep one.");
                }
                continue;
            }
            Metric figure = limit.group(1) == null ? Metric.RATE : figure(limit.group(1));
            if (figure == Metric.RATE && share >= 1) {
                throw new IllegalArgumentException(
                        "A rate cannot fall by more than all of it. Give a limit below 100%.");
            }
            if (limit.group(1) == null) {
                return of(share);
            }
            if (shares.put(figure, share) != null) {
                throw new IllegalArgumentException(figure.toString() + " has two limits. Keep one.");
            }
        }
        if (!shares.isEmpty()) {
            shares.putIfAbsent(Metric.ERRORS, USUAL_ERRORS);
        }
        return new Limits(shares, ofService, true);
    }

    /** Whether some limit is on a figure that is timed, and not counted. */
    public boolean needsRounds() {
        return !shares.isEmpty() || ofService.containsKey(ServiceFigure.START);
    }

    /** Says why these limits suit only a run of services, if they do. */
    public Optional<String> onlyForServices() {
        return Optional.of("Only a run of pgduel app can limit " + Numbers.list(ofService.keySet())
                        + ". Leave that out of --gate.")
                .filter(any -> !ofService.isEmpty());
    }

    private static Metric figure(String name) {
        return Arrays.stream(Metric.values())
                .filter(figure -> figure.toString().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("There is no limit \"" + name + "\". Choose from: "
                        + Stream.concat(Stream.of(Metric.values()), Stream.of(ServiceFigure.values()))
                                .map(Object::toString)
                                .collect(joining(", "))
                        + "."));
    }

    /** The form that {@link #parse} reads. */
    @Override
    public String toString() {
        DoubleFunction<String> percent = share ->
                BigDecimal.valueOf(share).movePointRight(2).stripTrailingZeros().toPlainString() + "%";
        return named
                ? Stream.concat(shares.entrySet().stream(), ofService.entrySet().stream())
                        .map(limit -> limit.getKey().toString() + ":" + percent.apply(limit.getValue()))
                        .collect(joining(","))
                : percent.apply(requireNonNull(shares.get(Metric.RATE)));
    }
}
