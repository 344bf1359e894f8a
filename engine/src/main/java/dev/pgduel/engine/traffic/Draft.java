package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.engine.script.ScriptParser;
import dev.pgduel.format.text.Numbers;
import dev.pgduel.format.text.Passwords;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One script and its file of values, made from a sample of the transactions of one kind. Repairs change it in place. */
final class Draft {
    /** The words for a column whose values are never written. */
    private static final Pattern SECRET = Pattern.compile("(?i).*(passw|passphrase|pwd|secret|api_?key).*");

    final List<Step> steps = new ArrayList<>();

    /** Lines at the top of the script. */
    final List<String> preparations = new ArrayList<>();

    /** The generators that it needs, by their variables. */
    final Map<String, String> generators = new LinkedHashMap<>();

    /** The calls of the sample that go into the file. */
    final BitSet kept = new BitSet();

    final Set<String> changes = new LinkedHashSet<>();

    /** The names that the scenario's scripts have taken, since they share their variables. */
    final Set<String> names;

    private final List<Kinds.Call> sample;
    private final Map<Step, String> conditions = new HashMap<>();
    private final Map<Object, Variable> counts = new LinkedHashMap<>();

    Draft(List<Kinds.Call> sample, Set<String> taken) {
        this.sample = sample;
        names = new HashSet<>(taken);
        kept.set(0, sample.size());
        // The longest go first, so that each further call adds few steps.
        sample.stream()
                .sorted(Comparator.comparing(call -> -call.statements().size()))
                .forEach(this::place);
        Map<Step, Map<Integer, Logged>> runs = new HashMap<>();
        for (int call = 0; call < sample.size(); call++) {
            List<Step> own = place(sample.get(call));
            for (int i = 0; i < own.size(); i++) {
                own.get(i).calls.set(call);
                runs.computeIfAbsent(own.get(i), absent -> new HashMap<>())
                        .put(call, sample.get(call).statements().get(i));
            }
        }
        steps.removeIf(step -> step.calls.isEmpty());
        List<Variable> known = new ArrayList<>();
        steps.forEach(step -> fill(step, requireNonNull(runs.get(step)), known));
        steps.stream()
                .filter(step -> step.calls.cardinality() < sample.size())
                .forEach(step -> conditions.put(step, condition(step)));
    }

    /** Finds a step for each statement of a call, in order, and adds those that are missing. */
    private List<Step> place(Kinds.Call call) {
        List<Step> own = new ArrayList<>();
        int next = 0;
        for (Logged statement : call.statements()) {
            int at = next;
            while (at < steps.size() && !steps.get(at).shape.pattern.equals(statement.shape().pattern)) {
                at++;
            }
            if (at == steps.size()) {
                if (steps.size() == ScriptParser.MOST_STATEMENTS) {
                    throw new BadInputException(
                            "its script would have over " + Numbers.plain(steps.size()) + " statements");
                }
                at = next;
                steps.add(at, new Step(statement.shape()));
            }
            own.add(steps.get(at));
            next = at + 1;
        }
        return own;
    }

    /** Gives a step its text and its variables. A value that an earlier variable always had is that variable. */
    private void fill(Step step, Map<Integer, Logged> runs, List<Variable> known) {
        Map<Integer, Iterator<Logged.Value>> values = new HashMap<>();
        runs.forEach((call, run) -> values.put(call, run.values().iterator()));
        String[] pieces = step.shape.pattern.split("[\\x00-\\x02]", -1);
        StringBuilder sql = new StringBuilder();
        for (int mark = 0; mark < step.shape.sizes.size(); mark++) {
            int at = mark;
            int size = step.shape.sizes.get(at);
            if (runs.values().stream().allMatch(run -> run.shape().sizes.get(at) == size)) {
                sql.append(pieces[at]).append(String.join(", ", Collections.nCopies(size, Step.MARK)));
                IntStream.range(0, size)
                        .forEach(i -> step.variables.add(variable(
                                step, call -> requireNonNull(values.get(call)).next())));
            } else {
                sql.append(pieces[at]
                                .replaceFirst("(?i)not\\s+in\\s*\\($", "<> all(")
                                .replaceFirst("(?i)in\\s*\\($", "= any("))
                        .append(Step.MARK);
                step.variables.add(variable(
                        step,
                        call -> array(
                                requireNonNull(values.get(call)),
                                requireNonNull(runs.get(call)).shape().sizes.get(at))));
                changes.add("An IN list of varying length is sent as one array.");
            }
        }
        step.write(sql + pieces[pieces.length - 1]);
        for (int i = 0; i < step.variables.size(); i++) {
            Variable own = step.variables.get(i);
            Variable same = known.stream()
                    .filter(earlier -> earlier.explains(own) && (earlier.written == null) == (own.written == null))
                    .findFirst()
                    .orElse(own);
            String column = step.marks.get(i).column();
            if (SECRET.matcher(column).matches() || step.shape.words.matches(".*\\b(crypt|pgp_\\w+) ?\\(.*")) {
                hide(
                        same,
                        value -> value.matches(
                                                "[\\d.]+|true|false|bf|md5|\\d{4}-\\d\\d-.*|\\p{XDigit}{8}-[\\p{XDigit}-]{27}")
                                        && !column.matches("(?i).*(password|pwd|secret)")
                                ? value
                                : "x".repeat(value.length()));
            }
            if (own.equals(same)) {
                known.add(own);
                own.name = own.written == null
                        ? name(
                                column.isEmpty()
                                        ? "value"
                                        : column.equals("id") ? step.action.subject() + "_id" : column)
                        : "";
            }
            step.variables.set(i, same);
        }
        step.variables.forEach(variable ->
                hide(variable, value -> value.contains("=") || value.contains("://") ? Passwords.hide(value) : value));
    }

    private void hide(Variable variable, UnaryOperator<String> hidden) {
        variable.calls.stream().forEach(call -> {
            String value = variable.values.get(call);
            if (value != null && !hidden.apply(value).equals(value)) {
                variable.values.set(call, hidden.apply(value));
                variable.written = variable.written == null
                        ? null
                        : "'" + hidden.apply(value).replace("'", "''") + "'";
                changes.add("Values that look like passwords are replaced.");
            }
        });
    }

    private Variable variable(Step step, IntFunction<Logged.Value> ofCall) {
        Variable variable = new Variable(new ArrayList<>(Collections.nCopies(sample.size(), null)), step.calls);
        Set<@Nullable String> written = new HashSet<>();
        step.calls.stream().forEach(call -> {
            Logged.Value value = ofCall.apply(call);
            variable.values.set(call, value.text());
            written.add(value.written());
            if (value.text() != null
                    && (value.text().contains("\uFFFD") || value.text().contains("\0"))) {
                kept.clear(call);
                changes.add("Calls with values that are not UTF-8 in the log are not in the sample.");
            }
        });
        String only = written.size() == 1 ? written.iterator().next() : null;
        variable.written = only == null || only.contains("\r") ? null : only;
        return variable;
    }

    private static Logged.Value array(Iterator<Logged.Value> values, int size) {
        return new Logged.Value(
                IntStream.range(0, size)
                        .mapToObj(i -> values.next())
                        .map(value -> value.text() == null
                                ? "NULL"
                                : value.text().matches("[\\d.-]+")
                                        ? value.text()
                                        : '"' + value.text().replaceAll("[\\\\\"]", "\\\\$0") + '"')
                        .collect(joining(",", "{", "}")),
                null);
    }

    /** As a rule a step is one turn of a loop, and runs in the calls that have so many turns. */
    private String condition(Step step) {
        List<Step> repeats = steps.stream()
                .filter(each -> each.shape.pattern.equals(step.shape.pattern))
                .toList();
        int turn = repeats.indexOf(step) + 1;
        List<Long> turns = IntStream.range(0, sample.size())
                .mapToObj(call ->
                        repeats.stream().filter(each -> each.calls.get(call)).count())
                .toList();
        boolean counted =
                IntStream.range(0, sample.size()).allMatch(call -> step.calls.get(call) == (turns.get(call) >= turn));
        List<@Nullable String> values = new ArrayList<>();
        IntStream.range(0, sample.size())
                .forEach(call -> values.add(counted ? turns.get(call).toString() : step.calls.get(call) ? "1" : "0"));
        return counts.computeIfAbsent(values, absent -> {
                            Variable count = new Variable(values, kept);
                            count.name =
                                    name(counted ? step.action.subject() + "_count" : "runs_" + step.action.subject());
                            return count;
                        })
                        .sent()
                + (counted ? " >= " + turn : " = 1");
    }

    /** Takes a name that no other variable of the scenario has. */
    String name(String wish) {
        String stem = wish.toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d_]", "").replaceFirst("^(?![a-z])", "v");
        String name = stem;
        for (int number = 2; !names.add(name); number++) {
            name = stem + "_" + number;
        }
        return name;
    }

    boolean writes() {
        return steps.stream()
                .anyMatch(step -> step.action.writes()
                        || step.shape.words.matches(
                                "(lock|create) .*|.*\\b(nextval ?\\(|for (no key |key )?(update|share)\\b).*"));
    }

    String script() {
        List<String> lines = new ArrayList<>(preparations);
        String begin = sample.get(0).begin();
        if (!begin.isEmpty()) {
            lines.add(begin + ";");
        }
        String open = "";
        for (Step step : steps) {
            String condition = conditions.getOrDefault(step, "");
            if (!condition.equals(open)) {
                lines.addAll(open.isEmpty() ? List.of() : List.of("\\endif"));
                lines.addAll(condition.isEmpty() ? List.of() : List.of("\\if " + condition));
                open = condition;
            }
            Stream.concat(step.preparations.stream(), Stream.of(step.text()))
                    .forEach(line -> lines.add((condition.isEmpty() ? "" : "  ") + line));
        }
        lines.addAll(open.isEmpty() ? List.of() : List.of("\\endif"));
        lines.addAll(begin.isEmpty() ? List.of() : List.of(sample.get(0).end() + ";"));
        return String.join("\n", lines) + "\n";
    }

    /** The columns of its file, and their rows. */
    record Values(List<String> names, List<List<@Nullable String>> rows) {}

    /** As many calls as fit into a number of values, and of characters. */
    Values values(long mostValues, long mostCharacters) {
        String script = script();
        List<Variable> columns = Stream.concat(
                        counts.values().stream(), steps.stream().flatMap(step -> step.variables.stream()))
                .filter(variable ->
                        !variable.isMade && !variable.name.isEmpty() && script.contains(":" + variable.name))
                .distinct()
                .toList();
        List<List<@Nullable String>> rows = new ArrayList<>();
        long characters = 0;
        for (int call = kept.nextSetBit(0);
                call >= 0
                        && !columns.isEmpty()
                        && (long) rows.size() * columns.size() < mostValues
                        && characters < mostCharacters;
                call = kept.nextSetBit(call + 1)) {
            List<@Nullable String> row = new ArrayList<>();
            for (Variable column : columns) {
                row.add(column.values.get(call));
                characters += requireNonNullElse(column.values.get(call), "").length() + 1;
            }
            rows.add(row);
        }
        List<String> header =
                new ArrayList<>(columns.stream().map(column -> column.name).toList());
        if (rows.stream().anyMatch(row -> row.stream().allMatch(Objects::isNull))) {
            // A row of nothing would be read as an empty line.
            header.add(header.get(0) + "__row");
            rows.forEach(row -> row.add("1"));
        }
        return new Values(header, rows);
    }
}
