package dev.pgduel.api;

import static java.util.stream.Collectors.toSet;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** Something that the user gave cannot be used. The message names the cause and the remedy. */
public class BadInputException extends IllegalArgumentException {
    private static final long serialVersionUID = 1;
    private static final int MOST_LISTED = 16;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }

    /** Refuses a name, and offers the known name that is spelt most like it. */
    public static BadInputException unknown(String what, String name, Collection<String> known) {
        String suggestion = known.stream()
                .max(Comparator.comparingDouble(candidate -> likeness(name, candidate)))
                .filter(best -> likeness(name, best) >= 0.4)
                .map(best -> " Did you mean \"" + best + "\"?")
                .orElse("");
        String choices = known.size() <= MOST_LISTED
                ? " Choose from: " + String.join(", ", known) + "."
                : suggestion.isEmpty() ? " Check its spelling against the documentation." : "";
        return new BadInputException("Unknown " + what + " \"" + name + "\"." + suggestion + choices);
    }

    /** The share of letter pairs that two names have in common. A pair has no order, so swapped letters cost little. */
    private static double likeness(String one, String other) {
        Set<Set<Character>> first = pairs(one);
        Set<Set<Character>> second = pairs(other);
        return 2.0 * first.stream().filter(second::contains).count() / (first.size() + second.size());
    }

    private static Set<Set<Character>> pairs(String name) {
        String padded = " " + name.toLowerCase(Locale.ROOT).replaceFirst("^-+", "") + " ";
        return IntStream.range(1, padded.length())
                .mapToObj(i -> Set.copyOf(List.of(padded.charAt(i - 1), padded.charAt(i))))
                .collect(toSet());
    }
}
