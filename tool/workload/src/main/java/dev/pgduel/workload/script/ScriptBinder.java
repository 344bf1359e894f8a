package dev.pgduel.workload.script;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.Scalars;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.results.store.Warning;
import dev.pgduel.testbed.Describer;
import dev.pgduel.testbed.ServerSession;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Asks the server for the types in the scripts of a mix, and checks that each variable is set before it is read. */
public final class ScriptBinder {
    /** The statements that make something which a later one may name. They are run, in a transaction that is rolled back. */
    private static final Pattern MAKES =
            Pattern.compile("(create|alter|drop|declare|close|set local|do) .*|select .* into .*");

    /** A setting such as the search path decides what a later name means. */
    private static final Pattern SETS = Pattern.compile("select (pg_catalog \\. )?set_config \\( .*");

    private static final Pattern IN_STRING = Pattern.compile("(?<!:):([\\p{L}_][\\p{L}\\d_]*+)");

    /**
     * What has become of one script.
     *
     * @param script null if it has problems
     */
    public record Bound(
            ParsedScript parsed, @Nullable Script script, List<SqlSource.Mistake> problems, List<Warning> warnings) {}

    /**
     * The server to ask.
     *
     * @param remedy for a statement that it refuses
     */
    public record Server(ServerSession session, WritePolicy policy, String remedy) {}

    private final ParsedScript parsed;
    private final Slots slots;
    private final Server server;
    private final Set<String> everAssigned;
    /** An example of each variable that is set by now, or for a stored column its type. */
    private final Map<String, @Nullable Object> examples = new TreeMap<>();

    private final Set<Integer> read = new HashSet<>();
    private final List<Script.Step> steps = new ArrayList<>();
    private final List<SqlSource.Mistake> problems;
    private final List<Warning> warnings = new ArrayList<>();
    private final Map<String, Typing.Typed> typed = new HashMap<>();
    /** After a statement that was to store columns has been refused, their names are not known. */
    private boolean lostColumns;

    private ZoneId zone;

    private ScriptBinder(ParsedScript parsed, Slots slots, Server server, Set<String> everAssigned) {
        this.parsed = parsed;
        this.slots = slots;
        this.server = server;
        this.everAssigned = everAssigned;
        this.zone = server.session.zone();
        this.problems = new ArrayList<>(parsed.problems());
        examples.put(ParsedScript.CLIENT_ID, 0L);
        slots.given()
                .forEach((name, values) -> examples.put(
                        name,
                        values.stream()
                                .filter(Objects::nonNull)
                                .findFirst()
                                .map(ScriptBinder::numberOrSame)
                                .orElse(null)));
    }

    public static List<Bound> bind(
            List<ParsedScript> scripts, Variables variables, Sequences sequences, Server server) {
        Slots slots = new Slots(
                Collections.max(
                                scripts,
                                Comparator.comparing(script -> script.slots().size()))
                        .slots(),
                variables,
                sequences);
        Set<String> everAssigned = new HashSet<>();
        List<Bound> bound = List.of();
        // A caller keeps its variables, so a later script may change one that an earlier script took for a constant.
        for (int known = -1;
                known < 0
                        || slots.given().keySet().stream()
                                        .filter(everAssigned::contains)
                                        .count()
                                > known; ) {
            known = (int) slots.given().keySet().stream()
                    .filter(everAssigned::contains)
                    .count();
            bound = scripts.stream()
                    .map(script ->
                            server.session.inTransaction(new ScriptBinder(script, slots, server, everAssigned)::bind))
                    .toList();
        }
        return bound;
    }

    private static Object numberOrSame(Object value) {
        return value instanceof String text && text.matches("-?(0|[1-9]\\d{0,17})(\\.\\d+)?")
                ? requireNonNull(Scalars.of(text))
                : value;
    }

    private Bound bind() {
        if (!server.policy.permitsWrites()) {
            server.session.execute("set transaction read only");
        }
        for (ParsedScript.Command command : parsed.commands()) {
            command.uses().forEach(this::requireSet);
            if (command instanceof ParsedScript.Statement statement) {
                warnOfNamesInStrings(statement);
                try {
                    steps.add(send(statement));
                } catch (DatabaseException e) {
                    lostColumns |= statement.storing() != null;
                    problems.add(refusal(statement, e));
                }
            } else {
                take((ParsedScript.Ready) command);
            }
        }
        problems.sort(Comparator.comparing(problem -> problem.offset));
        steps.addAll(0, slots.generating(read));
        return new Bound(
                parsed,
                problems.isEmpty()
                        ? new Script(parsed.name(), parsed.weight(), List.copyOf(steps), slots.initial())
                        : null,
                problems,
                warnings);
    }

    private void take(ParsedScript.Ready ready) {
        for (ParsedScript.Use use : ready.uses()) {
            read.add(slots.of(use.name()));
            try {
                slots.given().getOrDefault(use.name(), List.of()).stream()
                        .filter(value -> !everAssigned.contains(use.name()))
                        .forEach(Scalars::of);
            } catch (DatabaseException e) {
                problems.add(parsed.source()
                        .mistake(
                                use.offset(),
                                aboutValue(use, e, "is not a number")
                                        + ", and an expression takes nothing else. Give it another value."));
            }
        }
        steps.add(ready.step());
        if (ready.step() instanceof Script.Assign assign) {
            assigned(slots.name(assign.slot()), example(assign.expression()));
        } else if (ready.step() instanceof Script.End) {
            server.session.execute(TrialClient.FORGET);
        }
    }

    /** A failure's own message may quote the value, so for an imported script the problem is told in pgduel's words. */
    private String aboutValue(ParsedScript.Use use, RuntimeException failure, String problem) {
        return parsed.source().isImported()
                ? "a value of :" + use.name() + " " + problem
                : String.valueOf(failure.getMessage());
    }

    private @Nullable Object example(Expression expression) {
        @Nullable Object[] variables = slots.initial().toArray();
        examples.forEach((name, value) -> {
            if (parsed.slots().contains(name)) {
                variables[slots.of(name)] = value instanceof SqlType type
                        ? type.name().matches("numeric|real|double precision") ? (Object) 1.0 : (Object) 1L
                        : value;
            }
        });
        try {
            return expression.value(variables, new SplittableRandom(0));
        } catch (DatabaseException e) {
            return 1L; // It may fail for this example alone.
        }
    }

    private Script.Send send(ParsedScript.Statement statement) {
        List<@Nullable Object> values = new ArrayList<>();
        statement.uses().forEach(use -> values.add(examples.get(use.name())));
        Typing.Typed accepted = typed.computeIfAbsent(statement.sql(), sql -> Typing.of(sql, values, server.session));
        List<SqlType> types = accepted.parameters(zone);
        List<Script.Slot> parameters = new ArrayList<>();
        for (int i = 0; i < statement.uses().size(); i++) {
            ParsedScript.Use use = statement.uses().get(i);
            try {
                parameters.add(
                        slots.sentAs(use.name(), types.get(i), everAssigned.contains(use.name()), server.session));
            } catch (BadInputException e) {
                problems.add(parsed.source()
                        .mistake(
                                use.offset(),
                                aboutValue(use, e, "does not fit the type that the server expects here.")));
            }
        }
        parameters.forEach(slot -> read.add(slot.index()));

        ParsedScript.Storing storing = statement.storing();
        List<Script.Slot> columns = new ArrayList<>();
        for (Describer.Column column : storing == null
                ? List.<Describer.Column>of()
                : accepted.description().columns()) {
            String name = requireNonNull(storing).prefix() + column.name();
            columns.add(new Script.Slot(slots.of(name), SqlTypes.of(column.type(), zone)));
            assigned(name, SqlTypes.of(column.type(), zone));
        }
        boolean needsOneRow = storing != null && storing.needsOneRow();
        if (needsOneRow && columns.isEmpty()) {
            problems.add(parsed.source()
                    .mistake(statement.offset(), "this gives no row for \\gset to store. Add a RETURNING clause."));
        }
        if (MAKES.matcher(Hazards.words(statement.sql())).matches()) {
            make(accepted.sql(), Collections.nCopies(types.size(), null));
        } else if (SETS.matcher(Hazards.words(statement.sql())).matches()) {
            make(
                    accepted.sql(),
                    values.stream().map(value -> Objects.toString(value, null)).toList());
            zone = server.session.zone();
        }
        return new Script.Send(accepted.sql(), accepted.description().returnsRows(), parameters, columns, needsOneRow);
    }

    private void make(String sql, List<?> values) {
        typed.clear();
        try {
            server.session.inSavepoint(() -> server.session.run(new Query.Statement(Sql.parse(sql), values)));
        } catch (DatabaseException e) {
            // Another branch may have made the same, or it needs its real values. The trial finds what is really wrong.
            if (e.reason().equals(Trial.READ_ONLY_TRANSACTION)) {
                throw e;
            }
        }
    }

    private SqlSource.Mistake refusal(ParsedScript.Statement statement, DatabaseException cause) {
        Matcher placeholder = Pattern.compile("\\$(\\d{1,5})").matcher(String.valueOf(cause.getMessage()));
        int number = cause.reason().matches("42601|42P02") && placeholder.find()
                ? Integer.parseInt(placeholder.group(1))
                : 0;
        if (number > 0 && number <= statement.uses().size()) {
            return parsed.source().mistake(statement.uses().get(number - 1).offset(), Hazards.VARIABLE_AS_NAME);
        }
        return parsed.source()
                .refused(
                        statement.offset(),
                        cause,
                        cause.reason().matches("42P18|42725")
                                ? "Give each variable a type, as in :name::int."
                                : cause.reason().equals(Trial.READ_ONLY_TRANSACTION) && !server.policy.permitsWrites()
                                        ? server.policy.remedyForWrite()
                                        : server.remedy);
    }

    private void warnOfNamesInStrings(ParsedScript.Statement statement) {
        Sql.tokens(statement.sql()).stream()
                .filter(token -> token.matches("(?s)([eE]?'|\\$\\D).*"))
                .flatMap(string -> IN_STRING.matcher(string).results())
                .map(found -> found.group(1))
                .filter(examples::containsKey)
                .findFirst()
                .ifPresent(name -> warnings.add(new Warning(
                        Warning.Kind.VARIABLE_IN_STRING,
                        parsed.source().place(statement.offset()) + ": :" + name
                                + " stands inside a string, so it is sent as it is written, where pgbench would fill it in. To send its value, join it on, as in 'text' || :"
                                + name + ".")));
    }

    private void requireSet(ParsedScript.Use use) {
        if (!examples.containsKey(use.name()) && !lostColumns) {
            problems.add(parsed.source()
                    .mistake(
                            use.offset(),
                            BadInputException.unknown("variable", use.name(), examples.keySet())
                                            .getMessage()
                                    + " Or set it first, with \\set, \\gset, --define or --param."));
        }
    }

    private void assigned(String name, @Nullable Object example) {
        examples.put(name, example);
        everAssigned.add(name);
    }
}
