package dev.pgduel.logimport.traffic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * pgjdbc sends {@code {? = call f(?)}} as {@code select * from f($1,$2) as result}. It binds each OUT parameter as a null of
 * the type void, which the server passes over. The log shows only a null, and no other driver can send that type.
 */
public final class CallableStatements {
    private static final Pattern CALL =
            Pattern.compile("(?i)(select \\* from [^(\\x00\\x01]+\\()[\\x00\\x01,\\s]*(\\)\\s+as result)");

    private CallableStatements() {}

    /** The calls without those arguments of callable statements that are always null. It is empty if there are none. */
    public static Optional<List<Call>> withoutOutParameters(List<Call> calls) {
        Map<String, BitSet> given = new HashMap<>();
        Map<String, Shape> shorter = new HashMap<>();
        List<Logged> callable = calls.stream()
                .flatMap(call -> call.statements().stream())
                .map(Call.Sent::logged)
                .filter(logged -> logged.shape().words.endsWith(" as result")
                        && CALL.matcher(logged.shape().text).matches())
                .toList();
        for (Logged logged : callable) {
            BitSet places = given.computeIfAbsent(logged.shape().text, absent -> new BitSet());
            List<Logged.Value> values = logged.values();
            IntStream.range(0, values.size())
                    .filter(i -> values.get(i).text() != null || values.get(i).written() != null)
                    .forEach(places::set);
        }
        given.forEach((text, places) -> {
            String marks = text.replaceAll("[^\\x00\\x01]", "");
            String kept =
                    places.stream().mapToObj(i -> marks.substring(i, i + 1)).collect(joining(", "));
            if (places.cardinality() < marks.length()) {
                shorter.put(text, new Shape(CALL.matcher(text).replaceFirst("$1" + kept + "$2")));
            }
        });
        UnaryOperator<Call.Sent> shortened = sent -> {
            Shape shape = shorter.get(sent.shape().text);
            return shape == null
                    ? sent
                    : new Call.Sent(
                            sent.logged().with(shape, requireNonNull(given.get(sent.shape().text))::get), sent.pause());
        };
        return shorter.isEmpty()
                ? Optional.empty()
                : Optional.of(calls.stream()
                        .map(call -> call.with(
                                call.statements().stream().map(shortened).toList()))
                        .toList());
    }
}
