package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Gives a script's inserts keys that are new in every call, and makes their children follow them.
 *
 * <p>A new key takes the logged one's place in the whole transaction or nowhere, and only where {@link KeyUses} finds that its
 * value cannot matter. An insert that keeps its logged key collides in its trial, which leaves its transaction out.
 */
final class KeyRepairs {
    private static final Pattern WHOLE_NUMERIC = Pattern.compile("numeric\\((\\d+),0\\)");

    /** The digits of the largest keys that are made for a bigint and for an integer. */
    private static final int LONG_DIGITS = 19;

    private static final int INTEGER_DIGITS = 10;

    private final Draft draft;
    private final Catalogue catalogue;
    private final KeyUses uses;
    private final boolean keepsText;
    private int numbers;

    private KeyRepairs(Draft draft, Catalogue catalogue, KeyUses uses, boolean keepsText) {
        this.draft = draft;
        this.uses = uses;
        this.catalogue = catalogue;
        this.keepsText = keepsText;
    }

    /** Gives how many numbers a call makes. New text is random letters, or if the old is kept, letters before it. */
    static int apply(Draft draft, Catalogue catalogue, KeyUses uses, boolean keepsText) {
        KeyRepairs repairs = new KeyRepairs(draft, catalogue, uses, keepsText);
        for (DraftStep step : draft.steps) {
            Catalogue.Table table = catalogue.table(step.action.writes() ? step.action.table() : "");
            if (step.action.verb().equals("insert") && !step.shape.words.contains(" on conflict")) {
                int rows = step.marks.stream().mapToInt(Mark::row).max().orElse(0) + 1;
                table.uniqueKeys()
                        .forEach(key -> IntStream.range(0, rows).forEach(row -> repairs.renew(step, table, key, row)));
            }
            if (step.action.verb().equals("insert")) {
                table.uniqueKeys().stream()
                        .filter(key -> key.size() == 1)
                        .forEach(key -> repairs.passOn(step, table, key.get(0)));
            }
            table.references().forEach(reference -> repairs.dropOrphans(step, table, reference));
        }
        return repairs.numbers;
    }

    /** The places of the marks that store into a column. */
    private static IntStream storing(DraftStep step, Catalogue.Table table, String column) {
        return IntStream.range(0, step.marks.size()).filter(i -> {
            Mark mark = step.marks.get(i);
            boolean unnamed = mark.column().isEmpty()
                    && mark.place() >= 0
                    && mark.place() < table.columns().size();
            return !mark.inWhere()
                    && column.equals(unnamed ? table.columns().get(mark.place()).name() : mark.column());
        });
    }

    private void renew(DraftStep step, Catalogue.Table table, List<String> key, int row) {
        Map<String, Variable> given = new LinkedHashMap<>();
        key.forEach(column -> storing(step, table, column)
                .filter(i -> step.marks.get(i).row() == row && step.marks.get(i).place() >= 0)
                .findFirst()
                .ifPresent(i -> given.put(column, step.variables.get(i))));
        // A column that the statement leaves to the server is taken to get a new value there.
        if (given.size() < key.size()
                || given.values().stream()
                        .anyMatch(variable ->
                                variable.isMade || variable.present().findAny().isEmpty())) {
            return;
        }
        given.keySet().stream()
                .filter(column -> !table.referring().contains(column))
                .max(Comparator.comparing(column ->
                        requireNonNull(given.get(column)).present().distinct().count()))
                .filter(column -> uses.isOnlyAName(requireNonNull(given.get(column)), draft.steps))
                .filter(column -> !mayStandElsewhere(requireNonNull(given.get(column))))
                .ifPresent(column -> renew(step, table, column, requireNonNull(given.get(column))));
    }

    /** In a small sample, equal values may be chance, so they stay apart. A new key would then reach only some of its uses. */
    private boolean mayStandElsewhere(Variable key) {
        return draft.steps.stream()
                .flatMap(step -> step.variables.stream())
                .anyMatch(other -> !other.equals(key) && !other.isMade && key.agreesWith(other));
    }

    private void renew(DraftStep step, Catalogue.Table table, String column, Variable variable) {
        String type = table.type(column);
        String name = draft.names.take("new_" + step.action.subject() + "_" + column);
        Optional<DraftStep> nextval = draft.steps.subList(0, draft.steps.indexOf(step)).stream()
                .filter(each -> each.shape.words.matches("select nextval ?\\([^()]*\\)")
                        && each.ending.equals(";")
                        && !draft.isBatch()
                        && draft.steps.subList(0, draft.steps.indexOf(each)).stream()
                                .noneMatch(earlier -> earlier.variables.contains(variable))
                        && variable.calls.stream().allMatch(each.calls::get))
                .filter(each -> each.variables.stream()
                        .flatMap(Variable::present)
                        .allMatch(sequence -> sequence.matches(
                                "(?i)(.*\\W)?" + step.action.subject() + "(_" + Pattern.quote(column) + ")?_seq\\W?")))
                .findFirst();
        Matcher digits = WHOLE_NUMERIC.matcher(type);
        int precision = digits.matches() ? Integer.parseInt(digits.group(1)) : 0;
        boolean isLong = type.matches("bigint|numeric") || precision >= LONG_DIGITS;
        boolean isWhole = isLong || type.equals("integer") || precision >= INTEGER_DIGITS;
        String sent = ":" + name;
        if (isWhole
                && nextval.isPresent()
                && table.uniqueKeys().contains(List.of(column))
                && variable.isNewInEveryCall()) {
            nextval.get().ending = " \\gset " + name + "_";
            sent += "_nextval";
        } else if (isWhole) {
            // Each run starts somewhere else, so that it is unlikely to meet the rows of an earlier one.
            draft.preparations.add("\\set " + name
                    + (!isLong
                            ? " 1000000000 + abs(:random_seed % 100) * 10000000"
                            : " (1 + abs(:random_seed % 1000000)) * 1000000000000")
                    + " + :" + Names.CALL_NUMBER + " * :" + Names.KEYS_PER_CALL + " + " + numbers++);
            draft.generators.put(Names.CALL_NUMBER, "sequence:0");
        } else if (type.equals("uuid")
                || (type.matches("text|citext|character.*")
                        && variable.present().allMatch(value -> value.matches("\\p{XDigit}{8}-[\\p{XDigit}-]{27}")))) {
            draft.generators.put(name, "uuid");
        } else if (type.matches("text|citext|character.*")) {
            int room = type.matches(".*\\(\\d+\\)") ? Integer.parseInt(type.replaceAll("\\D", "")) : Integer.MAX_VALUE;
            int longest = variable.present().mapToInt(String::length).max().orElse(0);
            int letters = keepsText ? Math.min(12, room - longest) : Math.min(room, Math.max(12, longest));
            if (letters < 8) {
                return;
            }
            draft.generators.put(name, "text:" + letters);
            sent = keepsText ? "(:" + name + " || " + variable.sent() + ")" : sent;
        } else {
            return;
        }
        replace(variable, sent);
        draft.changes.add(table.name() + "." + column + " is new in every call.");
    }

    private void replace(Variable old, String sql) {
        Variable made = old.replacedBy(sql);
        draft.steps.forEach(step -> Collections.replaceAll(step.variables, old, made));
    }

    /**
     * A log has no results. So the key that the server gave a row is taken to be the first later reference to its table
     * that no earlier statement had. That is a guess, so it may fill new rows, and never chooses a row to update or delete.
     */
    private void passOn(DraftStep parent, Catalogue.Table table, String key) {
        if (storing(parent, table, key).findAny().isPresent()
                || !parent.ending.equals(";")
                || draft.isBatch()
                || parent.marks.stream().anyMatch(mark -> mark.row() > 0)) {
            return;
        }
        int at = draft.steps.indexOf(parent);
        Set<Variable> earlier = draft.steps.subList(0, at + 1).stream()
                .flatMap(step -> step.variables.stream())
                .collect(Collectors.toSet());
        List<Variable> followers = new ArrayList<>();
        for (DraftStep step : draft.steps.subList(at + 1, draft.steps.size())) {
            Catalogue.Table own = catalogue.table(step.action.table());
            own.references().stream()
                    .filter(each ->
                            each.table().equals(table.name()) && each.key().equals(key))
                    .flatMapToInt(each -> storing(step, own, each.column()))
                    .mapToObj(step.variables::get)
                    .filter(variable -> !variable.isMade
                            && !earlier.contains(variable)
                            && variable.calls.stream().allMatch(parent.calls::get))
                    .filter(variable -> variable.isNewInEveryCall() && uses.isOnlyAName(variable, draft.steps))
                    .filter(variable -> draft.steps.stream()
                            .filter(each -> each.variables.contains(variable))
                            .allMatch(each -> each.action.verb().matches("insert|select")))
                    .forEach(followers::add);
        }
        if (followers.isEmpty()) {
            return;
        }
        String prefix = draft.names.take("new_" + parent.action.subject()) + "_";
        boolean returned = parent.shape.words.contains("returning ")
                && catalogue.columnsOf(parent).contains(key);
        if (!returned || !key.matches("\\w+")) {
            parent.sql += (parent.shape.words.contains("returning ") ? ", " : " returning ") + '"'
                    + key.replace("\"", "\"\"") + "\" as made_key";
        }
        parent.ending = parent.shape.words.contains(" on conflict") ? " \\aset " + prefix : " \\gset " + prefix;
        Variable first = followers.get(0);
        String name = prefix + (returned && key.matches("\\w+") ? key : "made_key");
        draft.names.take(name);
        followers.stream()
                .filter(each -> each.calls.stream()
                        .allMatch(call -> Objects.equals(each.values.get(call), first.values.get(call))))
                .forEach(each -> replace(each, ":" + name));
        draft.changes.add("The new " + table.name() + "." + key + " is passed on to the statements that follow.");
    }

    /** The copy may be older than the log, and lack rows that the service made in between. */
    private void dropOrphans(DraftStep step, Catalogue.Table table, Catalogue.Reference reference) {
        storing(step, table, reference.column())
                .mapToObj(step.variables::get)
                .filter(variable -> !variable.isMade && variable.written == null)
                .forEach(variable -> {
                    boolean madeHere = draft.steps.subList(0, draft.steps.indexOf(step)).stream()
                            .anyMatch(each -> each.action.verb().equals("insert")
                                    && each.variables.contains(variable)
                                    && catalogue
                                            .table(each.action.table())
                                            .name()
                                            .equals(reference.table()));
                    Set<String> missing = madeHere
                            ? Set.of()
                            : catalogue.missing(
                                    reference, variable.present().distinct().toList());
                    variable.calls.stream()
                            .filter(call ->
                                    variable.values.get(call) != null && missing.contains(variable.values.get(call)))
                            .forEach(call -> draft.drop(
                                    call,
                                    "it names a row of " + reference.table()
                                            + " that the database lacks: use a dump from after the log"));
                });
    }
}
