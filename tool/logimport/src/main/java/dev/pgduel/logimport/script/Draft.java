package dev.pgduel.logimport.script;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.api.BadInputException;
import dev.pgduel.logimport.traffic.Call;
import dev.pgduel.logimport.traffic.Logged;
import dev.pgduel.logimport.traffic.Place;
import dev.pgduel.logimport.traffic.Shape;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.workload.script.ParsedScript;
import dev.pgduel.workload.script.ScriptParser;
import dev.pgduel.workload.script.SqlSource;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One script and its file of values, made from a sample of the transactions of one kind. Repairs change it in place. */
public final class Draft {
    private static final int MOST_MARKS = 5_000;

    /** Each variable holds a value for each call of the sample, in a heap that may be small. */
    private static final int MOST_HELD_VALUES = 4_000_000;

    /** The script's file needs room for its comments and for repairs. */
    private static final int MOST_BYTES = (ScriptParser.MOST_MEGABYTES << 20) * 3 / 4;

    private static final int SMALL_SAMPLE = 1_000;
    private static final Pattern VARIABLE = Pattern.compile("(?<!:):(\\w+)");

    /**
     * What decides how the calls are written.
     *
     * @param keptAsWritten whether a literal stays as it was logged, by its statement and its place
     * @param hasMillis whether the log's clock has milliseconds
     */
    record Rules(BiPredicate<Shape, Place> keptAsWritten, boolean hasMillis) {}

    /** The generators that it needs, by their variables. */
    public final Map<String, String> generators = new LinkedHashMap<>();

    /** How it differs from the log, and what could not be checked. */
    public final Set<String> changes = new LinkedHashSet<>();

    /** The names that are taken once this script is part of the scenario. */
    public final Names names;

    final List<DraftStep> steps = new ArrayList<>();

    /** Lines at the top of the script. */
    final List<String> preparations = new ArrayList<>();

    /** The calls of the sample that go into the file. */
    final BitSet kept;

    /** How many of the others were dropped for each reason. */
    private final Map<String, Integer> dropped = new LinkedHashMap<>();

    private final List<Call> sample;
    private final Rules rules;
    private final List<Variable> columns = new ArrayList<>();
    private Map<DraftStep, String> conditions = Map.of();
    private Optional<String> lastPause = Optional.empty();

    private Draft(List<Call> sample, Names taken, Rules rules) {
        this.sample = sample;
        this.rules = rules;
        names = taken.copy();
        kept = allCalls();
    }

    /** Drafts from as much of a sample as fits into one script. The sample is in a random order, so any part of it is a fair one. */
    static Draft of(List<Call> sample, Names taken, Rules rules) {
        for (int size = sample.size(); size > 0; size /= 2) {
            Draft draft = new Draft(sample.subList(0, size), taken, rules);
            if (draft.placeAll() && draft.fill()) {
                if (size < Math.min(sample.size(), SMALL_SAMPLE)) {
                    draft.changes.add("Its statements have so many forms that it holds a sample of only "
                            + Numbers.count(size, "call") + ".");
                }
                if (draft.kept.isEmpty() || draft.script().contains("\uFFFD")) {
                    throw new BadInputException("it is not UTF-8 in the log: convert the log with iconv");
                }
                return draft;
            }
        }
        throw new BadInputException("its script would be over the limit of " + ScriptParser.MOST_MEGABYTES + " MB or "
                + Numbers.plain(ScriptParser.MOST_STATEMENTS) + " statements");
    }

    int size() {
        return sample.size();
    }

    BitSet allCalls() {
        BitSet all = new BitSet();
        all.set(0, sample.size());
        return all;
    }

    /** Finds a step for each statement of each call, and says whether those fit into a script. */
    private boolean placeAll() {
        // The longest go first, so that each further call adds few steps.
        List<Integer> calls = IntStream.range(0, size())
                .boxed()
                .sorted(Comparator.comparing(
                        call -> -sample.get(call).statements().size()))
                .toList();
        long marks = 0;
        for (int call : calls) {
            int next = 0;
            for (Call.Sent statement : sample.get(call).statements()) {
                String key = key(statement.logged());
                int at = next;
                while (at < steps.size() && !steps.get(at).key.equals(key)) {
                    at++;
                }
                if (at == steps.size()) {
                    at = next;
                    steps.add(at, new DraftStep(key, statement.shape()));
                    marks += statement.shape().places.size();
                }
                steps.get(at).calls.set(call);
                steps.get(at).runs.put(call, statement);
                next = at + 1;
            }
            if (steps.size() > ScriptParser.MOST_STATEMENTS
                    || (size() > 1 && (marks > MOST_MARKS || marks * size() > MOST_HELD_VALUES))) {
                return false;
            }
        }
        return true;
    }

    private String key(Logged statement) {
        Shape shape = statement.shape();
        // A statement that keeps even its standalone literals keeps the lengths of its lists too.
        boolean keepsAll = rules.keptAsWritten.test(shape, Place.STANDALONE);
        if (!keepsAll && shape.places.stream().allMatch(place -> place == Place.STANDALONE)) {
            return shape.pattern;
        }
        List<Logged.Value> values = statement.values();
        return IntStream.range(0, values.size())
                .filter(i -> rules.keptAsWritten.test(shape, shape.places.get(i)))
                .mapToObj(i -> String.valueOf(values.get(i).written()))
                .collect(joining("\0", shape.pattern + (keepsAll ? shape.sizes : ""), ""));
    }

    /** Gives the steps their variables, conditions and pauses, and says whether the script is small enough. */
    private boolean fill() {
        conditions = Conditions.of(this);
        List<Variable> known = new ArrayList<>();
        for (DraftStep step : steps) {
            step.fill(size());
            for (int mark = 0; mark < step.variables.size(); mark++) {
                Variable own = step.variables.get(mark);
                // A value that an earlier variable always had is that variable.
                Variable same = known.size() > MOST_MARKS
                        ? own
                        : known.stream()
                                .filter(earlier -> earlier.explains(own))
                                .findFirst()
                                .orElse(own);
                step.variables.set(mark, same);
                if (same.equals(own)) {
                    known.add(own.written == null ? addColumn(own, nameFor(step, mark)) : own);
                    dropUnreadable(own);
                }
            }
        }
        Call first = sample.get(0);
        if (!first.begin().isEmpty() && !first.isBatch()) {
            lastPause = Pauses.add(this, sample, rules.hasMillis);
        }
        noteChanges();
        return script().getBytes(UTF_8).length <= MOST_BYTES;
    }

    private static String nameFor(DraftStep step, int mark) {
        String column = step.shape.isSetting() && mark > 0
                ? step.variables.get(mark - 1).sent().replace('.', '_')
                : step.marks.get(mark).column();
        return column.isEmpty() ? "value" : column.equals("id") ? step.action.subject() + "_id" : column;
    }

    private void dropUnreadable(Variable variable) {
        variable.calls.stream().forEach(call -> {
            String value = variable.values.get(call);
            if (value != null && (value.contains("\uFFFD") || value.contains("\0"))) {
                drop(call, "one of its values is not UTF-8 in the log: convert the log with iconv");
            }
        });
    }

    /** Takes a whole call out of the sample. */
    void drop(int call, String reason) {
        if (kept.get(call)) {
            kept.clear(call);
            dropped.merge(reason, 1, Integer::sum);
        }
    }

    /** The share of the sample that was dropped, for each reason. */
    public Map<String, Double> droppedShares() {
        Map<String, Double> shares = new LinkedHashMap<>();
        dropped.forEach((reason, calls) -> shares.put(reason, calls / (double) size()));
        return shares;
    }

    private void noteChanges() {
        if (steps.stream().anyMatch(DraftStep::hasArrays)) {
            changes.add("An IN list of varying length is sent as one array.");
        }
        if (steps.stream().anyMatch(step -> step.shape.isSetting())) {
            changes.add(
                    "Each call makes the service's settings for its own transaction. Where the service made them once"
                            + " for a connection, that adds round trips.");
        }
        if (sample.stream().anyMatch(Call::isPaged)) {
            changes.add(
                    "The service fetched a result in pages. The log does not give their size, so the paging is left out:"
                            + " the script fetches all rows at once. To page, give a contender a fetch size.");
        }
    }

    /** Makes a variable a column of the file of values. */
    Variable addColumn(Variable variable, String wish) {
        variable.name = names.take(wish);
        columns.add(variable);
        return variable;
    }

    /** Whether its text shows that it writes or locks. */
    boolean writes() {
        return steps.stream()
                .anyMatch(
                        step -> step.action.writes()
                                || step.shape.words.matches(
                                        "(lock|create|notify|select .* into) .*|.*\\b((nextval|pg_notify|lo_(put|unlink|from_bytea|create?)) ?\\(|for (no key |key )?(update|share)\\b).*"));
    }

    public String script() {
        Call first = sample.get(0);
        List<String> lines = new ArrayList<>(preparations);
        lines.addAll(first.begin().isEmpty() ? List.of() : List.of(first.begin() + ";"));
        if (first.isBatch()) {
            int settings = (int)
                    steps.stream().takeWhile(step -> step.shape.isSetting()).count();
            addLines(steps.subList(0, settings), lines);
            lines.add("\\startpipeline");
            addLines(steps.subList(settings, steps.size()), lines);
            lines.add("\\endpipeline");
        } else {
            addLines(steps, lines);
        }
        lastPause.ifPresent(lines::add);
        lines.addAll(first.begin().isEmpty() ? List.of() : List.of(first.end() + ";"));
        return String.join("\n", lines) + "\n";
    }

    private void addLines(List<DraftStep> some, List<String> lines) {
        String open = "";
        for (DraftStep step : some) {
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
    }

    /** Whether its statements are sent together, so that none can use the reply of another. */
    boolean isBatch() {
        return sample.get(0).isBatch();
    }

    /** The columns of its file, and their rows. */
    public record Values(List<String> names, List<List<@Nullable String>> rows) {}

    /** As many calls as fit into a number of values, and of characters. */
    public Values values(long mostValues, long mostCharacters) {
        Set<String> used = VARIABLE.matcher(script())
                .results()
                .map(found -> found.group(1))
                .collect(toSet());
        List<Variable> needed =
                columns.stream().filter(column -> used.contains(column.name)).toList();
        List<List<@Nullable String>> rows = new ArrayList<>();
        long characters = 0;
        for (int call = kept.nextSetBit(0);
                call >= 0
                        && !needed.isEmpty()
                        && (long) rows.size() * needed.size() < mostValues
                        && characters < mostCharacters;
                call = kept.nextSetBit(call + 1)) {
            List<@Nullable String> row = new ArrayList<>();
            for (Variable column : needed) {
                row.add(column.values.get(call));
                characters += requireNonNullElse(column.values.get(call), "").length() + 1;
            }
            rows.add(row);
        }
        List<String> header =
                new ArrayList<>(needed.stream().map(column -> column.name).toList());
        if (rows.stream().anyMatch(row -> row.stream().allMatch(Objects::isNull))) {
            // A row of nothing would be read as an empty line.
            header.add(header.get(0) + "__row");
            rows.forEach(row -> row.add("1"));
        }
        return new Values(header, rows);
    }

    /** Reads the script as a run would, and refuses what no server would be asked about. */
    ParsedScript parse() {
        ParsedScript parsed =
                ScriptParser.parse("draft", 1, new SqlSource("its script", script(), true), new ArrayList<>());
        Refusals.requireNone(parsed.problems());
        return parsed;
    }
}
