package dev.pgduel.workload.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.Operation;
import dev.pgduel.harness.workload.RandomFunction;
import dev.pgduel.results.text.Numbers;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads one expression of pgbench's language. */
final class ExpressionParser {
    /** The most terms in an expression. This also limits the nesting, and so the depth of recursion. */
    static final int MOST_TERMS = 300;

    private static final Pattern TOKEN =
            Pattern.compile("(?:\\d+\\.?\\d*|\\.\\d+)(?:[eE][-+]?\\d+)?|:?[\\p{L}\\d_]+|<>|!=|<=|>=|<<|>>|\\S");
    private static final Expression NULL = new Expression.Constant(null);

    /** How tightly an operator binds, from the loosest. */
    private enum Level {
        OR,
        AND,
        NOT,
        IS,
        COMPARISON,
        BITS,
        SUM,
        PRODUCT,
        SIGN
    }

    private record Operator(Level level, Operation operation) {}

    private static final Map<String, Operator> OPERATORS = Map.ofEntries(
            operator("=", Level.COMPARISON, Operation.EQUAL),
            operator("<>", Level.COMPARISON, Operation.UNEQUAL),
            operator("!=", Level.COMPARISON, Operation.UNEQUAL),
            operator("<", Level.COMPARISON, Operation.LESS),
            operator("<=", Level.COMPARISON, Operation.AT_MOST),
            operator(">", Level.COMPARISON, Operation.GREATER),
            operator(">=", Level.COMPARISON, Operation.AT_LEAST),
            operator("|", Level.BITS, Operation.BIT_OR),
            operator("#", Level.BITS, Operation.BIT_XOR),
            operator("&", Level.BITS, Operation.BIT_AND),
            operator("<<", Level.BITS, Operation.SHIFT_LEFT),
            operator(">>", Level.BITS, Operation.SHIFT_RIGHT),
            operator("+", Level.SUM, Operation.PLUS),
            operator("-", Level.SUM, Operation.MINUS),
            operator("*", Level.PRODUCT, Operation.TIMES),
            operator("/", Level.PRODUCT, Operation.DIVIDED),
            operator("%", Level.PRODUCT, Operation.MOD));

    private final SqlSource source;
    private final int start;
    private final String text;
    private final Matcher tokens;
    private final ToIntFunction<String> slots;
    private final List<ParsedScript.Use> uses = new ArrayList<>();
    private String next = "";
    private int terms;

    /** An expression with the variables that it reads. */
    record Parsed(Expression expression, List<ParsedScript.Use> uses) {}

    private ExpressionParser(SqlSource source, int start, String text, ToIntFunction<String> slots) {
        this.source = source;
        this.start = start;
        this.text = text;
        this.tokens = TOKEN.matcher(text);
        this.slots = slots;
        take();
    }

    /** Reads the text that stands at an offset. pgbench takes {@code 5 --3} for 8, so two dashes start a comment only where nothing else makes sense. */
    static Parsed parse(SqlSource source, int start, String text, ToIntFunction<String> slots) {
        try {
            ExpressionParser parser = new ExpressionParser(source, start, text, slots);
            Expression whole = parser.expression(Level.OR);
            if (!parser.next.isEmpty()) {
                throw parser.mistake("the expression must end here, or go on with an operator.");
            }
            return new Parsed(whole, parser.uses);
        } catch (BadInputException e) {
            String bare = text.replaceFirst("(--|/\\*).*", "");
            if (bare.equals(text)) {
                throw e;
            }
            return parse(source, start, bare, slots);
        }
    }

    private static Map.Entry<String, Operator> operator(String sign, Level level, Operation operation) {
        return Map.entry(sign, new Operator(level, operation));
    }

    /** Reads on for as long as the operators bind at least so tightly. */
    private Expression expression(Level loosest) {
        Expression left = term();
        while (true) {
            Operator operator = OPERATORS.get(next);
            if (operator != null && operator.level.compareTo(loosest) >= 0) {
                take();
                left = call(operator.operation, left, tighterThan(operator.level));
            } else if (Level.IS.compareTo(loosest) >= 0 && next.matches("(?i)is|isnull|notnull")) {
                left = test(left);
            } else if (Level.AND.compareTo(loosest) >= 0 && takeIf("and")) {
                left = new Expression.Junction(left, false, tighterThan(Level.AND));
            } else if (loosest == Level.OR && takeIf("or")) {
                left = new Expression.Junction(left, true, tighterThan(Level.OR));
            } else {
                return left;
            }
        }
    }

    private Expression tighterThan(Level level) {
        return expression(Arrays.stream(Level.values())
                .filter(each -> each.compareTo(level) > 0)
                .findFirst()
                .orElseThrow());
    }

    private Expression test(Expression tested) {
        count();
        boolean spelledOut = takeIf("is");
        boolean negated = spelledOut ? takeIf("not") : take().equalsIgnoreCase("notnull");
        if (spelledOut && !next.matches("(?i)null|true|false")) {
            throw mistake("NULL, TRUE or FALSE belongs here.");
        }
        Expression is = new Expression.Is(tested, (!spelledOut || takeIf("null")) ? null : Boolean.valueOf(take()));
        return negated ? call(Operation.NOT, is) : is;
    }

    private void count() {
        if (++terms > MOST_TERMS) {
            throw mistake("this expression is over the limit of " + MOST_TERMS
                    + " terms and brackets. Split it into several \\set.");
        }
    }

    private Expression term() {
        count();
        if (takeIf("-")) {
            // The least whole number has no positive twin.
            return takeIf("9223372036854775808")
                    ? new Expression.Constant(Long.MIN_VALUE)
                    : call(Operation.MINUS, new Expression.Constant(0L), term());
        } else if (takeIf("+")) {
            return term();
        } else if (takeIf("~")) {
            return call(Operation.BIT_XOR, new Expression.Constant(-1L), tighterThan(Level.BITS));
        } else if (takeIf("not")) {
            return call(Operation.NOT, tighterThan(Level.NOT));
        } else if (takeIf("(")) {
            return before(")");
        } else if (takeIf("case")) {
            expect("when");
            return when();
        } else if (next.matches("(?i)null|true|false")) {
            return takeIf("null") ? NULL : new Expression.Constant(Boolean.valueOf(take()));
        } else if (next.matches(":.+")) {
            return variable(offset(), take().substring(1));
        }
        return Tokens.isName(next) ? function() : number();
    }

    private Expression variable(int offset, String name) {
        uses.add(new ParsedScript.Use(name, offset));
        return new Expression.Variable(slots.applyAsInt(name));
    }

    private Expression number() {
        try {
            Serializable number =
                    next.matches("\\d+") ? (Serializable) Long.valueOf(next) : (Serializable) Double.valueOf(next);
            take();
            return new Expression.Constant(number);
        } catch (NumberFormatException e) {
            throw mistake(
                    "give a number of up to 64 bits here, a :variable or a function. Text comes from --define, --param or \\gset.");
        }
    }

    private Expression when() {
        Expression condition = before("then");
        Expression then = expression(Level.OR);
        if (takeIf("when")) {
            return new Expression.When(condition, then, when());
        }
        Expression otherwise = takeIf("else") ? expression(Level.OR) : NULL;
        expect("end");
        return new Expression.When(condition, then, otherwise);
    }

    private Expression function() {
        int at = offset();
        String name = next.toLowerCase(Locale.ROOT);
        Operation function = Operation.functions().get(name);
        if (function == null) {
            throw mistake(BadInputException.unknown(
                                    "function",
                                    name,
                                    new TreeSet<>(Operation.functions().keySet()))
                            .getMessage()
                    + " A variable is written with a colon.");
        }
        take();
        expect("(");
        List<Expression> arguments = new ArrayList<>();
        int last = at;
        for (boolean more = !next.equals(")"); more; more = takeIf(",")) {
            last = offset();
            arguments.add(expression(Level.OR));
        }
        expect(")");
        if (arguments.size() < function.fewestArguments || arguments.size() > function.mostArguments) {
            throw source.mistake(
                    at,
                    name + " does not take " + Numbers.count(arguments.size(), "argument") + ". Give it "
                            + function.fewestArguments + ".");
        }
        if (function.takesSeed() && arguments.size() < function.mostArguments) {
            arguments.add(variable(at, Variables.DEFAULT_SEED));
        }
        for (RandomFunction random : RandomFunction.values()) {
            if (random.function.equals(name)
                    && arguments.size() == 3
                    && arguments.get(2) instanceof Expression.Constant constant
                    && constant.written() instanceof Number parameter
                    && !random.takes(parameter.doubleValue())) {
                throw source.mistake(
                        last,
                        "the parameter of " + name + " must be a number from " + Numbers.precise(random.leastParameter)
                                + " to " + Numbers.precise(random.mostParameter) + ".");
            }
        }
        return new Expression.Call(function, List.copyOf(arguments));
    }

    private static Expression call(Operation operation, Expression... arguments) {
        return new Expression.Call(operation, List.of(arguments));
    }

    private Expression before(String token) {
        Expression inner = expression(Level.OR);
        expect(token);
        return inner;
    }

    private void expect(String token) {
        if (!takeIf(token)) {
            throw mistake("a \"" + token + "\" belongs here.");
        }
    }

    private boolean takeIf(String token) {
        return next.equalsIgnoreCase(token) && !take().isEmpty();
    }

    private String take() {
        String taken = next;
        next = tokens.find() ? tokens.group() : "";
        return taken;
    }

    private int offset() {
        return start + (next.isEmpty() ? text.length() : tokens.start());
    }

    private BadInputException mistake(String problem) {
        return source.mistake(offset(), problem);
    }
}
