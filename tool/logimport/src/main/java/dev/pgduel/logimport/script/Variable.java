package dev.pgduel.logimport.script;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One value of a script that is being drafted: a constant, a column of its file of values, or something that a repair makes. */
final class Variable {
    /** Its value in each call of the sample. */
    final List<@Nullable String> values;

    /** The calls that have it. */
    final BitSet calls;

    String name = "";

    /** SQL that stands in its place, as for a constant. */
    @Nullable
    String written;

    /** True if its value comes from the script or from a generator, and not from the file. */
    boolean isMade;

    Variable(int sampleSize, BitSet calls, IntFunction<@Nullable String> valueOfCall) {
        this(new ArrayList<>(Collections.nCopies(sampleSize, null)), calls);
        calls.stream().forEach(call -> values.set(call, valueOfCall.apply(call)));
    }

    private Variable(List<@Nullable String> values, BitSet calls) {
        this.values = values;
        this.calls = calls;
    }

    /** Returns the variable that a repair puts in this one's place. */
    Variable replacedBy(String sql) {
        Variable made = new Variable(values, calls);
        made.written = sql;
        made.isMade = true;
        return made;
    }

    String sent() {
        return written != null ? written : ":" + name;
    }

    Stream<String> present() {
        return calls.stream().mapToObj(values::get).flatMap(Stream::ofNullable);
    }

    boolean isNewInEveryCall() {
        return present().distinct().count() == calls.cardinality();
    }

    /** Whether some calls have both variables, and each of those gives them the same value. */
    boolean agreesWith(Variable other) {
        return calls.intersects(other.calls)
                && calls.stream()
                        .filter(other.calls::get)
                        .allMatch(call -> Objects.equals(values.get(call), other.values.get(call)));
    }

    /** Whether the other has this one's value in all its calls, and too surely for chance. */
    boolean explains(Variable other) {
        for (int call = other.calls.nextSetBit(0); call >= 0; call = other.calls.nextSetBit(call + 1)) {
            if (!calls.get(call) || !Objects.equals(values.get(call), other.values.get(call))) {
                return false;
            }
        }
        return Objects.equals(written, other.written)
                && (other.present().anyMatch(value -> value.length() >= 3)
                        || other.present().distinct().limit(3).count() == 3);
    }
}
