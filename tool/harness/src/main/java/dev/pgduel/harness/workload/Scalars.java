package dev.pgduel.harness.workload;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Value;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** pgbench's rules for taking a value as a whole number, a double or a truth. */
public final class Scalars {
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d+");
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");
    private static final Pattern TRUE = Pattern.compile("(?i)t(r(ue?)?)?|y(es?)?|on");
    private static final Pattern FALSE = Pattern.compile("(?i)f(a(l(se?)?)?)?|no?|off?");
    private static final MathContext PRINTED_DIGITS = new MathContext(15);

    private Scalars() {}

    /** Converts a variable's content to the value that it has in an expression. */
    public static @Nullable Object of(@Nullable Object held) {
        if (held == null || held instanceof Long || held instanceof Double || held instanceof Boolean) {
            return held;
        }
        if (held instanceof Integer number) {
            return number.longValue();
        }
        String text = held.toString().strip();
        if (WHOLE.matcher(text).matches()) {
            BigInteger number = new BigInteger(text);
            if (number.bitLength() >= Long.SIZE) {
                throw overflow();
            }
            return number.longValue();
        }
        if (DECIMAL.matcher(text).matches()) {
            return Double.valueOf(text);
        }
        return text.equalsIgnoreCase("null")
                ? null
                : truth(text)
                        .orElseThrow(() ->
                                new DatabaseException("22P02", "\"" + text + "\" is not a number or a boolean", null));
    }

    static Optional<Boolean> truth(String text) {
        return TRUE.matcher(text).matches()
                ? Optional.of(true)
                : FALSE.matcher(text).matches() ? Optional.of(false) : Optional.empty();
    }

    static boolean isTrue(@Nullable Object value) {
        return value instanceof Boolean truth ? truth : value != null && real(value) != 0;
    }

    /** AND, OR and NOT take no number, though CASE and \if do. */
    static boolean bool(Object value) {
        if (value instanceof Boolean truth) {
            return truth;
        }
        throw new DatabaseException("22018", "An expression has a number where it needs a boolean", null);
    }

    static long whole(Object value) {
        if (value instanceof Long number) {
            return number;
        }
        double rounded = Math.rint(real(value));
        if (!(rounded >= -0x1p63 && rounded < 0x1p63)) {
            throw overflow();
        }
        return (long) rounded;
    }

    static double real(Object value) {
        if (value instanceof Number number) {
            return number.doubleValue();
        }
        throw new DatabaseException("22018", "An expression has a boolean where it needs a number", null);
    }

    /** A value as pgbench sends it, which for a double is with 15 digits. */
    static String text(Object value) {
        return value instanceof Double number && Double.isFinite(number)
                ? new BigDecimal(number, PRINTED_DIGITS).stripTrailingZeros().toPlainString()
                : Value.text(value);
    }

    static DatabaseException overflow() {
        return new DatabaseException("22003", "An expression overflows 64 bits", null);
    }
}
