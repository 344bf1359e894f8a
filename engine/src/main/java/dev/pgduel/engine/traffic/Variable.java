package dev.pgduel.engine.traffic;

import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One value of a script that is being drafted: a constant, a column of its CSV file, or something that a repair makes. */
final class Variable {
    /** Its value in each call of the sample. */
    final List<@Nullable String> values;

    /** The calls that have it. */
    final BitSet calls;

    String name = "";

    /** SQL that stands in its place, as for a constant. */
    @Nullable
    String written;

    /** Whether it gets its value from the script or from a generator, and not from the file. */
    boolean isMade;

    Variable(List<@Nullable String> values, BitSet calls) {
        this.values = values;
        this.calls = calls;
    }

    String sent() {
        return written != null ? written : ":" + name;
    }

    Stream<String> present() {
        return calls.stream().mapToObj(values::get).flatMap(Stream::ofNullable);
    }

    boolean covers(Variable other) {
        return other.calls.stream().allMatch(calls::get);
    }

    /** Whether the other has this one's value in all its calls, and too surely for chance. */
    boolean explains(Variable other) {
        return other.calls.stream()
                        .allMatch(call -> calls.get(call) && Objects.equals(values.get(call), other.values.get(call)))
                && (other.present().anyMatch(value -> value.length() >= 3)
                        || other.present().distinct().limit(3).count() == 3);
    }
}
