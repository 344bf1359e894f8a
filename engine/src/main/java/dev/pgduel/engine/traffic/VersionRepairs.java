package dev.pgduel.engine.traffic;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Makes an optimistic {@code where version = ?} match, which the logged value does only once. */
final class VersionRepairs {
    private final Draft draft;
    private final Catalogue catalogue;
    private final boolean matchAny;

    /** The variable that holds the version of each row now, by its table and the variables of its key. */
    private final Map<List<Object>, String> current = new HashMap<>();

    private VersionRepairs(Draft draft, Catalogue catalogue, boolean matchAny) {
        this.draft = draft;
        this.catalogue = catalogue;
        this.matchAny = matchAny;
    }

    /** Takes the version that the transaction has read. Where it read none, or if that is asked for, any version matches. */
    static void apply(Draft draft, Catalogue catalogue, boolean matchAny) {
        VersionRepairs repairs = new VersionRepairs(draft, catalogue, matchAny);
        draft.steps.stream()
                .filter(step -> step.action.verb().equals("update"))
                .forEach(step -> IntStream.range(0, step.marks.size())
                        .filter(i -> step.marks.get(i).inWhere())
                        .forEach(i -> repairs.repair(step, i)));
    }

    private void repair(Step update, int checked) {
        String column = update.marks.get(checked).column();
        Variable old = update.variables.get(checked);
        OptionalInt raised = IntStream.range(0, update.marks.size())
                .filter(i -> !update.marks.get(i).inWhere()
                        && update.marks.get(i).column().equals(column)
                        && isOneMore(update.variables.get(i), old, update))
                .findFirst();
        String quoted = "\"?" + Pattern.quote(column) + "\"?";
        boolean raisesItself = update.shape.words.matches(
                "(?i).*\\b" + quoted + " ?= ?(\\w+\\.)?" + quoted + " ?\\+.* where .*\\b" + quoted + " ?= ?\\?.*");
        List<Variable> key = IntStream.range(0, update.marks.size())
                .filter(i -> i != checked && update.marks.get(i).inWhere())
                .mapToObj(update.variables::get)
                .toList();
        // A row that this call has inserted has the version that it had in the log.
        if (column.isEmpty()
                || (raised.isEmpty() && !raisesItself)
                || key.stream().anyMatch(variable -> variable.isMade)) {
            return;
        }
        String table = catalogue.table(update.action.table()).name();
        List<Object> row = List.of(table, key);
        String version = matchAny ? null : current.containsKey(row) ? current.get(row) : read(update, column, key);
        if (version == null) {
            String[] pieces = update.sql.split(Step.MARK, -1);
            pieces[checked] = pieces[checked].replaceFirst("=(\\s*)$", "<>$1");
            update.sql = String.join(Step.MARK, pieces);
            String never = draft.name("no_" + column);
            update.preparations.add("\\set " + never + " -1");
            update.variables.set(checked, made(never, old));
            draft.changes.add("The update of " + table + " matches any " + column
                    + ", since the transaction does not read the row's own.");
            return;
        }
        String next = draft.name("next_" + column);
        update.preparations.add("\\set " + next + " :" + version + " + 1");
        update.variables.set(checked, made(version, old));
        raised.ifPresent(i -> update.variables.set(i, made(next, old)));
        current.put(row, next);
        draft.changes.add("The update of " + table + " takes the " + column + " that the transaction has read.");
    }

    private static boolean isOneMore(Variable raised, Variable old, Step update) {
        return update.calls.stream().allMatch(call -> {
            String before = old.values.get(call);
            return before != null
                    && before.matches("-?\\d{1,18}")
                    && Long.toString(Long.parseLong(before) + 1).equals(raised.values.get(call));
        });
    }

    private static Variable made(String name, Variable replaced) {
        Variable made = new Variable(replaced.values, replaced.calls);
        made.name = name;
        made.isMade = true;
        return made;
    }

    /** Makes the query that read the row store its version, and gives the variable. */
    private @Nullable String read(Step update, String column, List<Variable> key) {
        Pattern from = Pattern.compile("(?i)\\b(?:from|join)\\s+" + Pattern.quote(update.action.table())
                + "(?![\\w$])(?:\\s+(?:as\\s+)?(\\w+))?");
        Step query = draft.steps.subList(0, draft.steps.indexOf(update)).stream()
                .filter(step -> !step.action.writes()
                        && from.matcher(step.sql).find()
                        && update.calls.stream().allMatch(step.calls::get))
                .reduce((earlier, later) ->
                        !Collections.disjoint(earlier.variables, key) && Collections.disjoint(later.variables, key)
                                ? earlier
                                : later)
                .orElse(null);
        if (query == null || !column.matches("\\w+")) {
            return null;
        }
        String stored = column;
        if (Collections.frequency(catalogue.columnsOf(query), column) != 1) {
            // A join gives several columns of that name, and older Hibernate gives each an alias.
            String alias = from.matcher(query.sql)
                    .results()
                    .findFirst()
                    .map(found -> requireNonNullElse(found.group(1), update.action.table()))
                    .orElseThrow();
            Matcher selected = Pattern.compile("(?i)\\b" + Pattern.quote(alias) + "\\.\"?" + column
                            + "\\b\"?(?:\\s+as\\s+(\\w+))?(?=\\s*,|\\s+from\\b)")
                    .matcher(query.sql);
            if (!selected.find()) {
                return null;
            }
            stored = selected.group(1) != null ? Step.plain(selected.group(1)) : Step.plain(alias) + "_" + column;
            query.sql = selected.group(1) != null
                    ? query.sql
                    : query.sql.substring(0, selected.end()) + " as " + stored + query.sql.substring(selected.end());
        }
        if (query.ending.equals(";")) {
            query.ending = " \\aset " + draft.name("read_" + update.action.subject()) + "_";
        }
        String name = query.ending.substring(" \\aset ".length()) + stored;
        // The row may be gone, and then nothing is stored.
        query.preparations.add("\\set " + name + " 0");
        return name;
    }
}
