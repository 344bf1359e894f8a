package dev.pgduel.engine.script;

import dev.pgduel.format.text.Numbers;
import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.RandomFunction;
import java.util.Arrays;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Reads the expression of one {@code \set}. */
final class ExpressionParser {
    /** It also limits the nesting, and so the depth of recursion. */
    static final int MOST_TERMS = 100;

    private final Tokens tokens;
    private final Map<String, String> defines;
    private final ToIntFunction<ParsedScript.Use> slots;
    private int terms;

    /** The last function notes a variable's use, and gives its slot. */
    ExpressionParser(Tokens tokens, Map<String, String> defines, ToIntFunction<ParsedScript.Use> slots) {
        this.tokens = tokens;
        this.defines = defines;
        this.slots = slots;
    }

    Expression sum() {
        Expression sum = product();
        while (tokens.peek().matches("[-+]")) {
            sum = new Expression.Arithmetic(sum, tokens.take().charAt(0), product());
        }
        return sum;
    }

    private Expression product() {
        Expression product = term();
        while (tokens.peek().matches("[*/%]")) {
            product = new Expression.Arithmetic(product, tokens.take().charAt(0), term());
        }
        return product;
    }

    private Expression term() {
        tokens.skipGapsInLine();
        if (++terms > MOST_TERMS) {
            throw tokens.mistake("this expression is over the limit of " + MOST_TERMS
                    + " terms and brackets. Split it into several \\set.");
        }
        int start = tokens.offset();
        Expression term;
        if (tokens.peek().matches("[-+]")) {
            term = new Expression.Arithmetic(
                    new Expression.Constant(0), tokens.take().charAt(0), term());
        } else if (tokens.takeIf("(")) {
            term = sum();
            expect(")");
        } else if (tokens.peek().equals(":") && Tokens.isName(tokens.peek(1))) {
            tokens.take();
            term = new Expression.Variable(slots.applyAsInt(new ParsedScript.Use(tokens.take(), start)));
        } else if (Tokens.isName(tokens.peek())) {
            term = draw();
        } else {
            try {
                term = new Expression.Constant(Long.parseLong(number()));
            } catch (NumberFormatException e) {
                throw tokens.mistake(
                        start,
                        "give a whole number of up to 64 bits here, a :variable or a random function. Compute other values in SQL, or make them with --param.");
            }
        }
        tokens.skipGapsInLine();
        return term;
    }

    private Expression draw() {
        RandomFunction function = Arrays.stream(RandomFunction.values())
                .filter(each -> each.function.equalsIgnoreCase(tokens.peek()))
                .findFirst()
                .orElseThrow(() -> tokens.mistake(tokens.peek()
                        + " is not supported. Write a variable with a colon, and use these functions only: "
                        + Numbers.list(Arrays.stream(RandomFunction.values())
                                .map(each -> each.function)
                                .toList()) + "."));
        tokens.take();
        expect("(");
        Expression least = sum();
        expect(",");
        Expression most = sum();
        double parameter = 0;
        if (function != RandomFunction.UNIFORM) {
            expect(",");
            parameter = parameter(function);
        }
        expect(")");
        return new Expression.Draw(function, least, most, parameter);
    }

    private double parameter(RandomFunction function) {
        tokens.skipGapsInLine();
        int start = tokens.offset();
        String written = tokens.takeIf(":") ? defines.getOrDefault(tokens.take(), "") : number();
        double parameter =
                written.matches("(\\d+\\.?\\d*|\\.\\d+)([eE]\\d+)?") ? Double.parseDouble(written) : Double.NaN;
        if (!(parameter >= function.leastParameter && parameter <= function.mostParameter)) {
            throw tokens.mistake(
                    start,
                    "the parameter of " + function.function + " must be a number from "
                            + Numbers.precise(function.leastParameter) + " to "
                            + Numbers.precise(function.mostParameter) + ", written here or given by --define.");
        }
        return parameter;
    }

    private String number() {
        StringBuilder number = new StringBuilder();
        while (tokens.peek().matches("[\\d.]|[eE]\\d+")) {
            number.append(tokens.take());
        }
        return number.toString();
    }

    private void expect(String token) {
        tokens.skipGapsInLine();
        if (!tokens.takeIf(token)) {
            throw tokens.mistake("a \"" + token + "\" belongs here. The operators are + - * / and %.");
        }
    }
}
