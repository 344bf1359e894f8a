package dev.pgduel.logimport.script;

import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Gives each step that only some calls run the condition of its {@code \if}, over a column of the file of values. */
final class Conditions {
    private final Draft draft;
    private final Map<List<@Nullable String>, Variable> columns = new HashMap<>();

    private Conditions(Draft draft) {
        this.draft = draft;
    }

    static Map<DraftStep, String> of(Draft draft) {
        Conditions conditions = new Conditions(draft);
        Map<DraftStep, String> all = new HashMap<>();
        for (List<DraftStep> family : groups(draft.steps, step -> step.shape.family)) {
            BitSet any = new BitSet();
            family.forEach(step -> any.or(step.calls));
            int runs =
                    family.stream().mapToInt(step -> step.calls.cardinality()).sum();
            if (family.size() > 1 && runs == any.cardinality()) {
                conditions.addForms(family, all);
            } else {
                groups(family, step -> step.key).forEach(repeats -> conditions.addTurns(repeats, all));
            }
        }
        return all;
    }

    private static Collection<List<DraftStep>> groups(List<DraftStep> steps, Function<DraftStep, String> key) {
        return steps.stream()
                .collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** No call runs more than one of these forms of a statement, so one column says which. */
    private void addForms(List<DraftStep> forms, Map<DraftStep, String> all) {
        int[] chosen = new int[draft.size()];
        for (int form = 1; form <= forms.size(); form++) {
            for (int call : forms.get(form - 1).runs.keySet()) {
                chosen[call] = form;
            }
        }
        String column = column(forms.get(0).action.subject() + "_form", call -> chosen[call]);
        IntStream.range(0, forms.size()).forEach(i -> all.put(forms.get(i), column + " = " + (i + 1)));
    }

    /** Treats the repeats as the iterations of a loop. Each runs only in the calls that reach its iteration. */
    private void addTurns(List<DraftStep> repeats, Map<DraftStep, String> all) {
        int[] turns = new int[draft.size()];
        repeats.forEach(step -> step.calls.stream().forEach(call -> turns[call]++));
        for (int i = 0; i < repeats.size(); i++) {
            DraftStep step = repeats.get(i);
            int turn = i + 1;
            if (step.calls.cardinality() < draft.size()) {
                all.put(
                        step,
                        IntStream.range(0, draft.size()).allMatch(call -> step.calls.get(call) == (turns[call] >= turn))
                                ? column(step.action.subject() + "_count", call -> turns[call]) + " >= " + turn
                                : column("runs_" + step.action.subject(), call -> step.calls.get(call) ? 1 : 0)
                                        + " = 1");
            }
        }
    }

    private String column(String wish, IntUnaryOperator ofCall) {
        Variable variable =
                new Variable(draft.size(), draft.allCalls(), call -> Integer.toString(ofCall.applyAsInt(call)));
        return columns.computeIfAbsent(variable.values, absent -> draft.addColumn(variable, wish))
                .sent();
    }
}
