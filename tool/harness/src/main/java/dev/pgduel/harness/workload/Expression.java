package dev.pgduel.harness.workload;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An expression of pgbench's language. Its value is a {@code Long}, a {@code Double}, a {@code Boolean} or null. Where it
 * has none, it throws {@link DatabaseException} with the SQLSTATE that the server has for that.
 */
public sealed interface Expression extends Serializable {
    @Nullable
    Object value(@Nullable Object[] variables, SplittableRandom random);

    /** The slots of the variables that it reads. */
    default IntStream slots() {
        List<Expression> parts = List.of();
        if (this instanceof Variable variable) {
            return IntStream.of(variable.slot);
        } else if (this instanceof Call call) {
            parts = call.arguments;
        } else if (this instanceof Junction junction) {
            parts = List.of(junction.left, junction.right);
        } else if (this instanceof Is is) {
            parts = List.of(is.tested);
        } else if (this instanceof When when) {
            parts = List.of(when.condition, when.then, when.otherwise);
        }
        return parts.stream().flatMapToInt(Expression::slots);
    }

    /** A value as it is written. */
    record Constant(@Nullable Serializable written) implements Expression {
        @Override
        public @Nullable Object value(@Nullable Object[] variables, SplittableRandom random) {
            return written;
        }
    }

    /** The variable in a slot. */
    record Variable(int slot) implements Expression {
        @Override
        public @Nullable Object value(@Nullable Object[] variables, SplittableRandom random) {
            return Scalars.of(variables[slot]);
        }
    }

    /** An operator or a function, which gives null if any argument is null. */
    record Call(Operation operation, List<Expression> arguments) implements Expression {
        @Override
        public @Nullable Object value(@Nullable Object[] variables, SplittableRandom random) {
            Object[] values = new Object[arguments.size()];
            boolean isNull = false;
            for (int i = 0; i < values.length; i++) {
                Object value = arguments.get(i).value(variables, random);
                isNull |= value == null;
                values[i] = value == null ? false : value;
            }
            return isNull ? null : operation.apply(values, random);
        }
    }

    /** AND and OR. They look at the right side only if the left has not decided, and a null on the left decides. */
    record Junction(Expression left, boolean isOr, Expression right) implements Expression {
        @Override
        public @Nullable Object value(@Nullable Object[] variables, SplittableRandom random) {
            Object first = left.value(variables, random);
            Object deciding = first == null || Scalars.bool(first) == isOr ? first : right.value(variables, random);
            return deciding == null ? null : Scalars.bool(deciding);
        }
    }

    /** IS NULL, IS TRUE and IS FALSE. */
    record Is(Expression tested, @Nullable Boolean expected) implements Expression {
        @Override
        public Object value(@Nullable Object[] variables, SplittableRandom random) {
            return Objects.equals(tested.value(variables, random), expected);
        }
    }

    /** One WHEN of a CASE, with all that follows it. */
    record When(Expression condition, Expression then, Expression otherwise) implements Expression {
        @Override
        public @Nullable Object value(@Nullable Object[] variables, SplittableRandom random) {
            return (Scalars.isTrue(condition.value(variables, random)) ? then : otherwise).value(variables, random);
        }
    }
}
