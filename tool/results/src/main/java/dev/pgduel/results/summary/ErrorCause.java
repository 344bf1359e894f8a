package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.results.store.Turn;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Why calls failed, as a turn's {@code errors} have it.
 *
 * @param code an SQLSTATE, or a word such as {@code deadline}
 * @param message what the code means, with none of the user's values
 */
public record ErrorCause(String code, String message) {
    /** Behind HTTP, the server's cause stands in brackets after the status. */
    private static final Pattern STORED = Pattern.compile("(?s)HTTP 503 \\(([0-9A-Z]{5})\\)|(.*?)(?: \\((.*)\\))?");

    /** The server's messages for these classes quote values. */
    private static final Map<String, String> WITH_VALUES = Map.of(
            "22", "invalid data",
            "22003", "a number out of range",
            "22012", "division by zero",
            "P0", "raised by a function",
            "P0002", "no row where one was needed",
            "P0003", "several rows where one was needed");

    /** The meanings of the failures that a load itself causes, for a run that stores no text of the server's. */
    private static final Map<String, String> UNDER_LOAD = Map.of(
            "40P01",
            "deadlock detected",
            "40001",
            "serialization failure",
            "55P03",
            "lock not available",
            "57014",
            "statement cancelled");

    public static ErrorCause of(String stored) {
        Matcher parts = STORED.matcher(stored);
        if (!parts.matches()) {
            throw new IllegalStateException(stored);
        }
        String code = requireNonNullElse(parts.group(1), parts.group(2));
        String message = requireNonNullElse(parts.group(3), UNDER_LOAD.getOrDefault(code, ""))
                .lines()
                .findFirst()
                .orElse("");
        return new ErrorCause(
                code,
                code.matches("(22|P0)...")
                        ? WITH_VALUES.getOrDefault(code, requireNonNull(WITH_VALUES.get(code.substring(0, 2))))
                        : message.replaceAll("^(ERROR: |\\[\\w{5}] )+| \\(\\w{5}\\)$", ""));
    }

    /** Whether the call was never sent, because it had waited too long at a fixed rate. */
    public boolean isDropped() {
        return code.equals("backlog");
    }

    /** Whether the same script may succeed with other values, or at another moment. */
    public boolean dependsOnValues() {
        return code.matches("(22|23|40|P0)...|55P03|57014|status 4(?!29)..");
    }

    /** The calls of some turns that failed for some causes, by code. */
    public static Map<String, Long> count(List<Turn> turns, Predicate<ErrorCause> which) {
        return turns.stream()
                .flatMap(turn -> turn.errors().entrySet().stream())
                .filter(each -> which.test(of(each.getKey())))
                .collect(toMap(each -> of(each.getKey()).code, Map.Entry::getValue, Long::sum, TreeMap::new));
    }

    @Override
    public String toString() {
        return message.isEmpty() ? code : code + " (" + message + ")";
    }
}
