package dev.pgduel.harness.workload;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.DatabaseException;
import java.io.Serializable;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** The right side of a script's {@code \set}: whole numbers, with pgbench's rules. */
public sealed interface Expression extends Serializable {
    /** Its value. Where there is none, it throws {@link DatabaseException} with the SQLSTATE that the server has for that. */
    long value(@Nullable Object[] variables, SplittableRandom random);

    /** A number as it is written. */
    record Constant(long number) implements Expression {
        @Override
        public long value(@Nullable Object[] variables, SplittableRandom random) {
            return number;
        }
    }

    /** The variable in a slot. */
    record Variable(int slot) implements Expression {
        @Override
        public long value(@Nullable Object[] variables, SplittableRandom random) {
            Object value = variables[slot];
            if (value instanceof Long number) {
                return number;
            }
            if (value == null) {
                throw new DatabaseException("22004", "A variable in a \\set is null", null);
            }
            return (Long) requireNonNull(ValueType.BIGINT.convert(value));
        }
    }

    /** One of the four basic operations, or the remainder. */
    record Arithmetic(Expression left, char operator, Expression right) implements Expression {
        @Override
        public long value(@Nullable Object[] variables, SplittableRandom random) {
            long one = left.value(variables, random);
            long other = right.value(variables, random);
            try {
                return switch (operator) {
                    case '+' -> Math.addExact(one, other);
                    case '-' -> Math.subtractExact(one, other);
                    case '*' -> Math.multiplyExact(one, other);
                    case '/' -> other == -1 ? Math.negateExact(one) : one / other;
                    default -> one % other;
                };
            } catch (ArithmeticException e) {
                throw new DatabaseException(
                        other == 0 ? "22012" : "22003",
                        other == 0 ? "A \\set divides by zero" : "A \\set overflows 64 bits",
                        e);
            }
        }
    }

    /** A random number, with both ends included. */
    record Draw(RandomFunction distribution, Expression least, Expression most, double parameter)
            implements Expression {
        @Override
        public long value(@Nullable Object[] variables, SplittableRandom random) {
            long first = least.value(variables, random);
            long last = most.value(variables, random);
            long count = last - first + 1;
            if (last < first || count <= 0 || count > distribution.mostValues) {
                throw new DatabaseException(
                        "22023",
                        "The range of " + distribution.function + " from " + first + " to " + last
                                + (last < first ? " is empty" : " is too large"),
                        null);
            }
            return first + distribution.draw(count, parameter, random);
        }
    }
}
