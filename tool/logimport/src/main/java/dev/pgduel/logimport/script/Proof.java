package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Value;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.logimport.traffic.Logged;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.SqlTypes;
import dev.pgduel.workload.script.TextValues;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Has the server show that a step means what the log said, without running it. For some calls, the plan of the logged statement
 * must equal the plan of the step with that call's values bound. Where a placeholder would get another type than its value
 * had, the step gets the cast that makes the plans equal.
 */
final class Proof {
    private static final int LEAST_CALLS = 3;
    private static final int MOST_CALLS = 8;
    private static final int MOST_SINGLE_CASTS = 20;
    private static final Pattern HAS_PLAN =
            Pattern.compile("[( ]*(select|insert|update|delete|merge|with|values|declare)\\b.*");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+)");

    /** No cast and no literal helps where a table, a column or a schema is missing, or may not be used. */
    private static final Pattern HOPELESS = Pattern.compile("42P01|42703|3F000|42501|08.*|57.*");

    /** A plan shows the literal 7 as such, and a parameter of the same value as {@code '7'::bigint}. */
    private static final Pattern TYPED_NUMBER =
            Pattern.compile("'(-?[\\d.]+|\\{[-\\d.,NUL]*})'::(smallint|integer|bigint|numeric)\\b(\\[])?");

    /** A statement with placeholders, and the mark and the text of each. */
    private record Bound(String sql, List<Integer> marks, List<@Nullable String> values) {}

    private final ServerSession session;
    private final DraftStep step;
    private final ZoneId zone;
    private final Map<Integer, String> likelyTypes = new HashMap<>();
    private @Nullable BadInputException firstFailure;

    /** The session must have an open transaction. */
    Proof(ServerSession session, DraftStep step) {
        this.session = session;
        this.step = step;
        zone = session.zone();
    }

    /** Finds the step's casts. It is empty if the step is proved, and otherwise says why not. */
    Optional<BadInputException> failure() {
        List<Integer> marks = script(step.calls.nextSetBit(0)).marks;
        if (marks.isEmpty()) {
            requireItsNames();
            return Optional.empty();
        }
        List<Integer> calls = telling();
        boolean proved = Stream.of(
                        Stream.of(List.<Integer>of()),
                        marks.stream().limit(MOST_SINGLE_CASTS).map(List::of),
                        Stream.of(marks.stream()
                                .filter(mark -> !likelyType(mark).startsWith("text"))
                                .toList()))
                .flatMap(Function.identity())
                .toList()
                .stream()
                .anyMatch(cast -> holdsWith(cast, calls));
        if (!proved) {
            return Optional.ofNullable(firstFailure);
        }
        sendOddValuesAsText();
        return Optional.empty();
    }

    /** A step without variables is its own proof, but what it names must exist. The trial finds any other fault. */
    private void requireItsNames() {
        try {
            types(script(step.calls.nextSetBit(0)));
        } catch (DatabaseException e) {
            if (HOPELESS.matcher(e.reason()).matches()) {
                throw e;
            }
        }
    }

    /** Not every driver can carry every interval, or a value such as infinity. As text, the server reads it for all alike. */
    private void sendOddValuesAsText() {
        Bound script = script(step.calls.nextSetBit(0));
        List<SqlType> types = types(script);
        for (int i = 0; i < types.size(); i++) {
            SqlType type = types.get(i);
            if (type.scalar() != ValueType.OTHER
                    && TextValues.converted(step.variables.get(script.marks.get(i)).values, type, session).stream()
                            .anyMatch(value -> value instanceof Value.Interval || value instanceof Value.Untyped)) {
                step.casts.put(script.marks.get(i), "text::" + type.name());
            }
        }
    }

    /** Runs the step as the log had it, because a later step needs its setting or its temporary table. */
    void run() {
        Bound logged = logged(step.calls.nextSetBit(0));
        session.run(new Query.Statement(DraftStep.parsed(logged.sql), converted(logged)));
    }

    /** A few calls, and one for each further way in which the values look. A list of one value is planned as an equality, so it tells nothing. */
    private List<Integer> telling() {
        Set<List<String>> looks = new HashSet<>();
        List<Integer> calls = new ArrayList<>();
        for (int call : step.calls.stream().toArray()) {
            List<List<Logged.Value>> values = step.loggedValues(call);
            if (calls.size() < MOST_CALLS
                    && IntStream.range(0, values.size())
                            .noneMatch(mark ->
                                    step.isArray(mark) && values.get(mark).size() == 1)
                    && (looks.add(values.stream().map(each -> look(each.get(0))).toList())
                            || calls.size() < LEAST_CALLS)) {
                calls.add(call);
            }
        }
        return calls.isEmpty() ? List.of(step.calls.nextSetBit(0)) : calls;
    }

    private static String look(Logged.Value value) {
        String written = value.written();
        return value.text() == null
                ? "null"
                : written == null || written.endsWith("'") || written.endsWith("$")
                        ? ""
                        : LikelyType.of(List.of(written));
    }

    private String likelyType(int mark) {
        return likelyTypes.computeIfAbsent(mark, absent -> LikelyType.of(step, mark));
    }

    private boolean holdsWith(List<Integer> cast, List<Integer> calls) {
        step.casts.clear();
        cast.forEach(mark -> step.casts.put(mark, likelyType(mark)));
        try {
            for (OptionalInt mark = untyped(); mark.isPresent(); mark = untyped()) {
                if (step.casts.put(mark.getAsInt(), likelyType(mark.getAsInt())) != null) {
                    return failed(new BadInputException(
                            "one of its values cannot be sent as the type that the server expects"));
                }
            }
            return !HAS_PLAN.matcher(step.shape.words).matches()
                    || calls.stream().allMatch(call -> plan(logged(call)).equals(plan(script(call))))
                    || failed(
                            new BadInputException("the server plans its script differently from the logged statement"));
        } catch (DatabaseException e) {
            if (HOPELESS.matcher(e.reason()).matches()) {
                throw e;
            }
            return failed(Refusals.of(e));
        } catch (BadInputException e) {
            return failed(
                    new BadInputException("one of its values cannot be sent as the type that the server expects", e));
        }
    }

    private boolean failed(BadInputException why) {
        firstFailure = requireNonNullElse(firstFailure, why);
        return false;
    }

    /** The first mark whose type the server cannot tell, or whose values do not all fit the type that it expects. */
    private OptionalInt untyped() {
        Bound script = script(step.calls.nextSetBit(0));
        List<SqlType> types;
        try {
            types = types(script);
        } catch (DatabaseException e) {
            Matcher named = PLACEHOLDER.matcher(String.valueOf(e.getMessage()));
            if (e.reason().equals("42P18") && named.find()) {
                return OptionalInt.of(script.marks.get(Integer.parseInt(named.group(1)) - 1));
            }
            throw e;
        }
        for (int i = 0; i < types.size(); i++) {
            if (types.get(i).name().equals("date") && wasBoundWithATime(script.marks.get(i))) {
                return OptionalInt.of(script.marks.get(i));
            }
            try {
                TextValues.converted(step.variables.get(script.marks.get(i)).values, types.get(i), session);
            } catch (BadInputException e) {
                return OptionalInt.of(script.marks.get(i));
            }
        }
        return OptionalInt.empty();
    }

    /** The server logs a bound value in the form of its type, so one with a time of day was no date. */
    private boolean wasBoundWithATime(int mark) {
        return step.calls.stream()
                .mapToObj(call -> step.loggedValues(call).get(mark).get(0))
                .anyMatch(value ->
                        value.written() == null && String.valueOf(value.text()).contains(":"));
    }

    private Bound script(int call) {
        List<Integer> marks = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        String sql = step.text(mark -> {
            marks.add(mark);
            values.add(step.variables.get(mark).values.get(call));
            return "$" + marks.size();
        });
        return new Bound(sql, marks, values);
    }

    /** The statement as the log has it. A value that the service bound is bound again, with the step's cast. */
    private Bound logged(int call) {
        List<List<Logged.Value>> byMark = step.loggedValues(call);
        Iterator<String> pieces =
                List.of(step.run(call).shape().text.split("[\\x00\\x01]", -1)).iterator();
        StringBuilder sql = new StringBuilder(pieces.next());
        List<Integer> marks = new ArrayList<>();
        List<@Nullable String> values = new ArrayList<>();
        for (int mark = 0; mark < byMark.size(); mark++) {
            for (Logged.Value value : byMark.get(mark)) {
                if (value.written() == null) {
                    marks.add(mark);
                    values.add(value.text());
                    sql.append(" $" + marks.size())
                            .append(
                                    step.casts.containsKey(mark)
                                            ? "::" + likelyType(mark).replace("[]", "")
                                            : "");
                } else {
                    sql.append(value.written());
                }
                sql.append(pieces.next());
            }
        }
        return new Bound(sql.toString(), marks, values);
    }

    private List<SqlType> types(Bound statement) {
        return session.inSavepoint(() -> session.describe(DraftStep.parsed(statement.sql))).parameters().stream()
                .map(type -> SqlTypes.of(type, zone))
                .toList();
    }

    private List<?> converted(Bound statement) {
        List<SqlType> types = types(statement);
        return IntStream.range(0, types.size())
                .mapToObj(i -> TextValues.converted(statement.values.subList(i, i + 1), types.get(i), session)
                        .get(0))
                .toList();
    }

    private String plan(Bound statement) {
        Query.Statement explain = new Query.Statement(
                DraftStep.parsed("explain (verbose, costs off) " + statement.sql), converted(statement));
        Rows lines = session.inSavepoint(() -> session.run(explain));
        return IntStream.range(0, lines.count())
                .mapToObj(line -> String.valueOf(lines.get(line, 0)))
                .filter(line -> !line.startsWith("Query Identifier"))
                .map(line -> TYPED_NUMBER.matcher(line).replaceAll("$1"))
                .collect(joining("\n"));
    }
}
