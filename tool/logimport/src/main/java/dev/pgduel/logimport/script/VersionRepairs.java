package dev.pgduel.logimport.script;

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

/**
 * Makes an optimistic {@code where id = ? and version = ?} match, which the logged version does only once. Only an update that
 * names one row by a unique key is repaired, and only with the version that its transaction has read.
 */
final class VersionRepairs {
    /** In a log, a status that goes from 1 to 2 looks just like a version. Only the column's name tells them apart. */
    private static final Pattern VERSION = Pattern.compile("(?i)((lock|row|entity)_?)?version|revision|opt_?lock");

    private final Draft draft;
    private final Catalogue catalogue;

    /** The variable that holds the version of each row now, by its table and the variables of its key. */
    private final Map<List<Object>, String> current = new HashMap<>();

    private VersionRepairs(Draft draft, Catalogue catalogue) {
        this.draft = draft;
        this.catalogue = catalogue;
    }

    static void apply(Draft draft, Catalogue catalogue) {
        VersionRepairs repairs = new VersionRepairs(draft, catalogue);
        for (DraftStep step : draft.isBatch() ? List.<DraftStep>of() : draft.steps) {
            Map<String, Integer> key = step.action.verb().equals("update") ? catalogue.rowNamedBy(step) : Map.of();
            Equalities.of(step.sql).forEach((column, mark) -> {
                if (!key.isEmpty()
                        && !key.containsKey(column)
                        && VERSION.matcher(column).matches()) {
                    repairs.repair(
                            step,
                            column,
                            mark,
                            key.values().stream().map(step.variables::get).toList());
                }
            });
        }
    }

    private void repair(DraftStep update, String column, int checked, List<Variable> key) {
        Variable old = update.variables.get(checked);
        OptionalInt raised = IntStream.range(0, update.marks.size())
                .filter(i -> !update.marks.get(i).inWhere()
                        && update.marks.get(i).column().equals(column)
                        && isOneMore(update.variables.get(i), old, update))
                .findFirst();
        String quoted = "\"?" + Pattern.quote(column) + "\"?";
        boolean raisesItself =
                update.shape.words.matches("(?i).*\\b" + quoted + " ?= ?(\\w+\\.)?" + quoted + " ?\\+.* where .*");
        // A constant in the text was not read from the row. A row that this call has inserted has its logged version.
        if (old.written != null
                || (raised.isEmpty() && !raisesItself)
                || key.stream().anyMatch(variable -> variable.isMade)) {
            return;
        }
        String table = catalogue.table(update.action.table()).name();
        List<Object> row = List.of(table, key);
        String version = current.containsKey(row) ? current.get(row) : read(update, column, key);
        if (version == null) {
            return;
        }
        String next = draft.names.take("next_" + column);
        update.preparations.add("\\set " + next + " :" + version + " + 1");
        update.variables.set(checked, old.replacedBy(":" + version));
        if (!raisesItself) {
            raised.ifPresent(i -> update.variables.set(i, old.replacedBy(":" + next)));
        }
        current.put(row, next);
        draft.changes.add("The update of " + table + " takes the " + column + " that the transaction has read.");
    }

    private static boolean isOneMore(Variable raised, Variable old, DraftStep update) {
        return update.calls.stream().allMatch(call -> {
            String before = old.values.get(call);
            return before != null
                    && before.matches("-?\\d{1,18}")
                    && Long.toString(Long.parseLong(before) + 1).equals(raised.values.get(call));
        });
    }

    /** Makes the query that read the row store its version, and returns the variable. */
    private @Nullable String read(DraftStep update, String column, List<Variable> key) {
        Pattern from = Pattern.compile("(?i)\\b(?:from|join)\\s+" + Pattern.quote(update.action.table())
                + "(?![\\w$])(?:\\s+(?:as\\s+)?(\\w+))?");
        DraftStep query = draft.steps.subList(0, draft.steps.indexOf(update)).stream()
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
            stored = selected.group(1) != null ? Mark.plain(selected.group(1)) : Mark.plain(alias) + "_" + column;
            query.sql = selected.group(1) != null
                    ? query.sql
                    : query.sql.substring(0, selected.end()) + " as " + stored + query.sql.substring(selected.end());
        }
        if (query.ending.equals(";")) {
            query.ending = " \\aset " + draft.names.take("read_" + update.action.subject()) + "_";
        }
        String name = query.ending.substring(" \\aset ".length()) + stored;
        // The row may be gone, and then nothing is stored.
        query.preparations.add("\\set " + name + " 0");
        return name;
    }
}
