package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNullElse;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Counts what no script stands for, by its statement and its reason. */
public final class LeftOuts {
    public static final String NO_PARAMETERS =
            "the log lacks its parameters: set log_parameter_max_length = -1, and log_error_verbosity = default";
    public static final String SHORTENED = "the log has cut its parameters short: set log_parameter_max_length = -1";

    private static final String OWN = "a driver's or a pool's own statement, which is no transaction of the service";
    private static final int MOST_LISTED = 1_000;

    /**
     * Transactions that no script stands for.
     *
     * @param statements for a driver's own statement, which counts as no transaction, how often it ran
     */
    public record Entry(
            String statement,
            long transactions,
            String reason,
            @Nullable Long statements) {}

    private record Key(String statement, String reason) {}

    private final Map<Key, Long> counts = new LinkedHashMap<>();

    void passOver(Shape shape) {
        add(shape, OWN, 1);
    }

    public void add(Shape shape, String reason, long transactions) {
        Key key = new Key(shape.shown(), reason);
        counts.merge(
                counts.size() < MOST_LISTED || counts.containsKey(key) ? key : new Key("other statements", reason),
                transactions,
                Long::sum);
    }

    /** The most frequent first. */
    public List<Entry> entries() {
        return counts.entrySet().stream()
                .map(each -> each.getKey().reason.equals(OWN)
                        ? new Entry(each.getKey().statement, 0, OWN, each.getValue())
                        : new Entry(each.getKey().statement, each.getValue(), each.getKey().reason, null))
                .sorted(Comparator.comparing((Entry each) -> -each.transactions())
                        .thenComparing(each -> -requireNonNullElse(each.statements(), 0L)))
                .toList();
    }
}
