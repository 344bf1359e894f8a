package dev.pgduel.harness.workload;

import static dev.pgduel.harness.workload.Scalars.real;
import static dev.pgduel.harness.workload.Scalars.whole;

import dev.pgduel.api.DatabaseException;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;

/** pgbench's operators and functions. A function has its name in a script. */
public enum Operation {
    PLUS,
    MINUS,
    TIMES,
    DIVIDED,
    EQUAL,
    UNEQUAL,
    LESS,
    AT_MOST,
    GREATER,
    AT_LEAST,
    BIT_AND,
    BIT_OR,
    BIT_XOR,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    NOT,
    ABS(1, 1),
    DEBUG(1, 1),
    DOUBLE(1, 1),
    EXP(1, 1),
    GREATEST(1, Integer.MAX_VALUE),
    HASH(1, 2),
    HASH_FNV1A(1, 2),
    HASH_MURMUR2(1, 2),
    INT(1, 1),
    LEAST(1, Integer.MAX_VALUE),
    LN(1, 1),
    MOD(2, 2),
    PERMUTE(2, 3),
    PI(0, 0),
    POW(2, 2),
    POWER(2, 2),
    RANDOM(2, 2),
    RANDOM_EXPONENTIAL(3, 3),
    RANDOM_GAUSSIAN(3, 3),
    RANDOM_ZIPFIAN(3, 3),
    SQRT(1, 1);

    public final int fewestArguments;
    public final int mostArguments;

    Operation() {
        this(-1, -1);
    }

    Operation(int fewestArguments, int mostArguments) {
        this.fewestArguments = fewestArguments;
        this.mostArguments = mostArguments;
    }

    /** The functions, by name. */
    public static Map<String, Operation> functions() {
        return Arrays.stream(values())
                .filter(each -> each.mostArguments >= 0)
                .collect(Collectors.toMap(each -> each.name().toLowerCase(Locale.ROOT), each -> each));
    }

    /** Whether its last argument is a seed, which is {@code :default_seed} where it is left out. */
    public boolean takesSeed() {
        return name().matches("HASH.*|PERMUTE");
    }

    Object apply(Object[] of, SplittableRandom random) {
        return switch (this) {
            case PLUS, MINUS, TIMES, DIVIDED ->
                of[0] instanceof Double || of[1] instanceof Double
                        ? (Object) onDoubles(real(of[0]), real(of[1]))
                        : (Object) onWholes(whole(of[0]), whole(of[1]));
            case MOD -> onWholes(whole(of[0]), whole(of[1]));
            case EQUAL -> isEqual(of[0], of[1]);
            case UNEQUAL -> !isEqual(of[0], of[1]);
            case LESS -> isLess(of[0], of[1]);
            case AT_MOST -> isLess(of[0], of[1]) || isEqual(of[0], of[1]);
            case GREATER -> isLess(of[1], of[0]);
            case AT_LEAST -> isLess(of[1], of[0]) || isEqual(of[0], of[1]);
            case BIT_AND -> whole(of[0]) & whole(of[1]);
            case BIT_OR -> whole(of[0]) | whole(of[1]);
            case BIT_XOR -> whole(of[0]) ^ whole(of[1]);
            case SHIFT_LEFT -> whole(of[0]) << whole(of[1]);
            case SHIFT_RIGHT -> whole(of[0]) >> whole(of[1]);
            case NOT -> !Scalars.bool(of[0]);
            case ABS ->
                of[0] instanceof Long number
                        ? (Object) (number < 0 ? -number : number)
                        : (Object) Math.abs(real(of[0]));
            case DEBUG -> of[0];
            case DOUBLE -> real(of[0]);
            case INT -> whole(of[0]);
            case EXP -> Math.exp(real(of[0]));
            case LN -> Math.log(real(of[0]));
            case SQRT -> Math.sqrt(real(of[0]));
            case PI -> Math.PI;
            case POW, POWER -> Math.pow(real(of[0]), real(of[1]));
            case GREATEST, LEAST -> extreme(of);
            case HASH, HASH_MURMUR2 -> Scrambling.murmur2(whole(of[0]), whole(of[1]));
            case HASH_FNV1A -> Scrambling.fnv1a(whole(of[0]), whole(of[1]));
            case PERMUTE -> Scrambling.permute(whole(of[0]), whole(of[1]), whole(of[2]));
            case RANDOM -> RandomFunction.UNIFORM.draw(of, random);
            case RANDOM_EXPONENTIAL -> RandomFunction.EXPONENTIAL.draw(of, random);
            case RANDOM_GAUSSIAN -> RandomFunction.GAUSSIAN.draw(of, random);
            case RANDOM_ZIPFIAN -> RandomFunction.ZIPFIAN.draw(of, random);
        };
    }

    private double onDoubles(double one, double other) {
        return switch (this) {
            case PLUS -> one + other;
            case MINUS -> one - other;
            case TIMES -> one * other;
            default -> one / other;
        };
    }

    private long onWholes(long one, long other) {
        try {
            return switch (this) {
                case PLUS -> Math.addExact(one, other);
                case MINUS -> Math.subtractExact(one, other);
                case TIMES -> Math.multiplyExact(one, other);
                case DIVIDED -> other == -1 ? Math.negateExact(one) : one / other;
                default -> one % other;
            };
        } catch (ArithmeticException e) {
            throw other == 0 ? new DatabaseException("22012", "An expression divides by zero", e) : Scalars.overflow();
        }
    }

    private static boolean isEqual(Object one, Object other) {
        return (one instanceof Long && other instanceof Long) ? one.equals(other) : real(one) == real(other);
    }

    private static boolean isLess(Object one, Object other) {
        return (one instanceof Long first && other instanceof Long second) ? first < second : real(one) < real(other);
    }

    private Object extreme(Object[] of) {
        Object best = of[0];
        boolean anyDouble = false;
        for (Object each : of) {
            anyDouble |= each instanceof Double;
            best = (this == LEAST ? isLess(best, each) : isLess(each, best)) ? best : each;
        }
        return anyDouble ? (Object) real(best) : best;
    }
}
