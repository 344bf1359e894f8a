package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.logimport.traffic.Call;
import dev.pgduel.logimport.traffic.Logged;
import dev.pgduel.logimport.traffic.Place;
import dev.pgduel.logimport.traffic.Shape;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One statement of a script that is being drafted, with the variable at each of its marks. */
final class DraftStep {
    static final String MARK = String.valueOf(Shape.PARAMETER);

    private static final Pattern TYPE_AT_END =
            Pattern.compile("(?i)\\b(\\w+(?:\\s+with(?:out)?\\s+time\\s+zone)?)\\s*$");

    /** The pattern and the constant literals that all its executions share. */
    final String key;

    final Shape shape;
    final Shape.Action action;

    /** The calls of the sample that run it, and what each of them sent. */
    final BitSet calls = new BitSet();

    final Map<Integer, Call.Sent> runs = new HashMap<>();
    final List<Variable> variables = new ArrayList<>();

    /** The type that each mark is cast to, where the server would otherwise take it for another. */
    final Map<Integer, String> casts = new HashMap<>();

    /** Lines that stand before it. */
    final List<String> preparations = new ArrayList<>();

    List<Mark> marks = List.of();
    String sql;
    String ending = ";";

    /** The marks that stand for all the values of an IN list, and those that followed the name of their type. */
    private final BitSet arrays = new BitSet();

    private final BitSet typed = new BitSet();

    DraftStep(String key, Shape shape) {
        this.key = key;
        this.shape = shape;
        action = shape.action();
        sql = shape.pattern;
    }

    /** Gives it its text and its variables, once all its runs are known. An IN list of varying length becomes one array. */
    void fill(int sampleSize) {
        Map<Integer, Iterator<Logged.Value>> values = new HashMap<>();
        runs.forEach((call, run) -> values.put(call, run.logged().values().iterator()));
        String[] pieces = shape.pattern.split("[\\x00-\\x02]", -1);
        StringBuilder text = new StringBuilder();
        int place = 0;
        for (int mark = 0; mark < shape.sizes.size(); mark++) {
            int at = mark;
            int size = shape.sizes.get(at);
            if (runs.values().stream().allMatch(run -> run.shape().sizes.get(at) == size)) {
                text.append(pieces[at]).append(String.join(", ", Collections.nCopies(size, MARK)));
                typed.set(variables.size(), shape.places.get(place) == Place.TYPED);
                for (int i = 0; i < size; i++) {
                    variables.add(variable(
                            sampleSize, call -> requireNonNull(values.get(call)).next()));
                }
            } else {
                text.append(pieces[at]
                                .replaceFirst("(?i)not\\s+in\\s*\\($", "<> all(")
                                .replaceFirst("(?i)in\\s*\\($", "= any("))
                        .append(MARK);
                arrays.set(variables.size());
                variables.add(variable(
                        sampleSize,
                        call -> array(
                                requireNonNull(values.get(call)),
                                run(call).shape().sizes.get(at))));
            }
            place += size;
        }
        sql = text + pieces[pieces.length - 1];
        marks = Mark.allOf(sql);
    }

    private Variable variable(int sampleSize, IntFunction<Logged.Value> ofCall) {
        Set<@Nullable String> written = new HashSet<>();
        Variable variable = new Variable(sampleSize, calls, call -> {
            Logged.Value value = ofCall.apply(call);
            written.add(value.written());
            return value.text();
        });
        String only = written.size() == 1 ? written.iterator().next() : null;
        // A script's file would lose a carriage return, which a file of values keeps.
        variable.written = only == null || only.contains("\r") ? null : only;
        return variable;
    }

    private static Logged.Value array(Iterator<Logged.Value> values, int size) {
        return new Logged.Value(
                Stream.generate(values::next)
                        .limit(size)
                        .map(value -> value.text() == null
                                ? "NULL"
                                : value.text().matches("[\\d.-]+")
                                        ? value.text()
                                        : '"' + value.text().replaceAll("[\\\\\"]", "\\\\$0") + '"')
                        .collect(joining(",", "{", "}")),
                null);
    }

    Call.Sent run(int call) {
        return requireNonNull(runs.get(call));
    }

    boolean isArray(int mark) {
        return arrays.get(mark);
    }

    boolean hasArrays() {
        return !arrays.isEmpty();
    }

    /** The values that a call had in the log, for each mark. Only an array has more than one. */
    List<List<Logged.Value>> loggedValues(int call) {
        List<Logged.Value> values = run(call).logged().values();
        List<List<Logged.Value>> byMark = new ArrayList<>();
        int from = 0;
        for (int size : run(call).shape().sizes) {
            List<Logged.Value> own = values.subList(from, from + size);
            byMark.addAll(
                    isArray(byMark.size())
                            ? List.of(own)
                            : own.stream().map(List::of).toList());
            from += size;
        }
        return byMark;
    }

    /** Its line in the script. */
    String text() {
        return text(mark -> variables.get(mark).sent()) + ending;
    }

    /** Its SQL, with a placeholder of the caller's choice for each mark that is no constant. */
    String text(IntFunction<String> placeholder) {
        StringBuilder text = new StringBuilder();
        String[] pieces = sql.split(MARK, -1);
        for (int mark = 0; mark < variables.size(); mark++) {
            Variable variable = variables.get(mark);
            String piece = pieces[mark];
            String cast = casts.containsKey(mark) ? "::" + casts.get(mark) : "";
            Matcher type = TYPE_AT_END.matcher(piece);
            if (variable.written != null && !variable.isMade) {
                text.append(piece).append(variable.written);
            } else if (typed.get(mark) && type.find()) {
                // A type's name may stand before a string, but not before a parameter.
                text.append(piece, 0, type.start())
                        .append("cast(" + placeholder.apply(mark) + cast + " as " + type.group(1) + ")");
            } else {
                text.append(piece)
                        .append(piece.matches("(?s).*[\\w:]") ? " " : "")
                        .append(placeholder.apply(mark))
                        .append(cast);
            }
        }
        return text + pieces[variables.size()];
    }

    /** Parses SQL whose question marks are all operators, as those of a log are. */
    static Sql parsed(String sql) {
        return Sql.parse(Sql.tokens(sql).stream()
                .map(token -> token.startsWith("?") ? token + token : token)
                .collect(joining()));
    }
}
