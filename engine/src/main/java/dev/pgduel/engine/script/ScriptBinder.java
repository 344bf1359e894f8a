package dev.pgduel.engine.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.testbed.Inspection;
import dev.pgduel.testbed.ServerSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Asks the server for the types in a script, and checks that each variable is set before it is read. */
public final class ScriptBinder {
    private final ParsedScript parsed;
    private final ServerSession session;
    private final List<String> slots;
    private final Set<String> set = new TreeSet<>(Set.of(ParsedScript.CLIENT_ID));

    /** The values that a variable is known to take, for as long as it keeps what it was given from outside. */
    private final Map<String, List<?>> known = new HashMap<>();

    private final List<Script.Step> steps = new ArrayList<>();

    private ScriptBinder(ParsedScript parsed, ServerSession session) {
        this.parsed = parsed;
        this.session = session;
        this.slots = new ArrayList<>(parsed.slots());
    }

    /** The remedy is for a statement that the server refuses. */
    public static Script bind(ParsedScript parsed, Variables variables, ServerSession session, String remedy) {
        return new ScriptBinder(parsed, session).bind(variables, remedy);
    }

    private Script bind(Variables variables, String remedy) {
        variables.defines().forEach((name, value) -> known.put(name, List.of(value)));
        variables.params().forEach((names, generator) -> {
            for (int i = 0; i < names.size(); i++) {
                known.put(names.get(i), generator.examples(i));
            }
            if (names.stream().anyMatch(parsed.slots()::contains)) {
                steps.add(new Script.Generate(names.stream().map(this::slot).toList(), generator));
            }
        });
        set.addAll(known.keySet());
        for (ParsedScript.Command command : parsed.commands()) {
            command.uses().forEach(this::requireSet);
            if (command instanceof ParsedScript.Statement statement) {
                try {
                    steps.add(send(statement));
                } catch (DatabaseException e) {
                    throw parsed.source()
                            .refused(
                                    statement.offset(),
                                    e,
                                    e.reason().matches("42P18|42725")
                                            ? "Give each variable a type, as in :name::int."
                                            : remedy);
                }
            } else if (command instanceof ParsedScript.Ready ready) {
                ready.uses().forEach(use -> requireFit(use, ValueType.BIGINT));
                steps.add(ready.step());
                if (ready.step() instanceof Script.Assign assign) {
                    assigned(slots.get(assign.slot()));
                }
            }
        }
        List<@Nullable Object> initial = new ArrayList<>();
        slots.forEach(name -> initial.add(constant(variables.defines().get(name))));
        return new Script(parsed.name(), parsed.weight(), List.copyOf(steps), initial);
    }

    /** A number that prints as it was written is kept as one, which saves reading it in every call. */
    private static @Nullable Object constant(@Nullable String value) {
        return value != null && value.matches("0|-?[1-9]\\d{0,17}") ? Long.valueOf(value) : value;
    }

    private Script.Send send(ParsedScript.Statement statement) {
        Sql sql = Sql.parse(statement.sql());
        List<String> types = sql.parameters() == 0 ? List.of() : Inspection.parameterTypes(session, sql);
        List<Script.Slot> parameters = new ArrayList<>();
        for (ParsedScript.Use use : statement.uses()) {
            String name = types.get(parameters.size());
            ValueType type = ValueType.named(name)
                    .orElseThrow(() -> parsed.source()
                            .mistake(
                                    use.offset(),
                                    "this has the type " + name
                                            + ", which the drivers do not bind alike. Send it as text: :" + use.name()
                                            + "::text::" + name));
            requireFit(use, type);
            parameters.add(new Script.Slot(slot(use.name()), type));
        }
        List<Script.Slot> columns = new ArrayList<>();
        if (statement.gsetPrefix() != null) {
            for (ServerSession.Column column : session.columns(sql)) {
                ValueType type = ValueType.named(column.type())
                        .orElseThrow(() -> parsed.source()
                                .mistake(
                                        statement.offset(),
                                        "the column " + column.name() + " has the type " + column.type()
                                                + ", which the drivers do not read alike. Select it as " + column.name()
                                                + "::text."));
                columns.add(new Script.Slot(slot(statement.gsetPrefix() + column.name()), type));
                assigned(statement.gsetPrefix() + column.name());
            }
            if (columns.isEmpty()) {
                throw parsed.source()
                        .mistake(statement.offset(), "this gives no row for \\gset to store. Add a RETURNING clause.");
            }
        }
        return new Script.Send(statement.sql(), parameters, columns);
    }

    private void requireSet(ParsedScript.Use use) {
        if (!set.contains(use.name())) {
            throw parsed.source()
                    .mistake(
                            use.offset(),
                            BadInputException.unknown("variable", use.name(), set)
                                            .getMessage()
                                    + " Or set it first, with \\set, \\gset, --define or --param.");
        }
    }

    private void requireFit(ParsedScript.Use use, ValueType type) {
        try {
            for (Object value : known.getOrDefault(use.name(), List.of())) {
                type.convert(value);
            }
        } catch (BadInputException e) {
            throw parsed.source().mistake(use.offset(), String.valueOf(e.getMessage()));
        }
    }

    private void assigned(String name) {
        set.add(name);
        known.remove(name);
    }

    private int slot(String name) {
        if (!slots.contains(name)) {
            slots.add(name);
        }
        return slots.indexOf(name);
    }
}
