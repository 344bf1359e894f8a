package dev.pgduel.workload.script;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads pgbench's script language. It goes on after a mistake, so that all of them can be reported together. */
public final class ScriptParser {
    public static final int MOST_MEGABYTES = 1;
    public static final int MOST_STATEMENTS = 1_000;
    private static final int MOST_PROBLEMS = 100;

    private static final Pattern BEGIN = Pattern.compile(
            "(?:begin(?: work| transaction)?|start transaction)"
                    + "((?:(?: ,)? (?:isolation level (?:serializable|repeatable read|read (?:un)?committed)|read only|(?:not )?deferrable)){0,6})");
    private static final Pattern END =
            Pattern.compile("(commit|end|rollback|abort)(?: work| transaction)?( and chain| and no chain)?");
    private static final Pattern SET_LOCAL = Pattern.compile("(?i)set\\s+local\\s+([\\w.]+)\\s*(?:=|\\sto\\s)\\s*\\$1");
    private static final Pattern ASSIGNMENT = Pattern.compile("\\s+([\\p{L}_][\\p{L}\\d_]*+)(\\s.*\\S.*)");
    private static final Pattern SLEEP = Pattern.compile("(?i)\\s+(\\d+|:[\\p{L}\\d_]+)\\s*(us|ms|s)?\\s*");
    private static final Map<String, Long> MICROS = Map.of("us", 1L, "ms", 1_000L, "s", 1_000_000L);
    private static final List<String> COMMANDS = List.of(
            "set",
            "gset",
            "aset",
            "if",
            "elif",
            "else",
            "endif",
            "sleep",
            "startpipeline",
            "syncpipeline",
            "endpipeline");

    /** The statements that a pool cannot run as pgbench would, by their words, with the way out. */
    private static final Map<Pattern, String> REFUSED = Map.of(
            Pattern.compile("(begin|start transaction) .*"),
            "BEGIN takes ISOLATION LEVEL, READ ONLY and DEFERRABLE. Check its options, and the semicolon after it.",
            Pattern.compile("(commit|end) .*|(rollback|abort)(?!( work| transaction)? to ) .*|prepare transaction .*"),
            "a transaction ends with a plain COMMIT or ROLLBACK. Check the semicolon after it.",
            Pattern.compile(
                    "(set(?! (local|transaction|constraints) )|reset|discard|prepare(?! transaction )|execute|deallocate|listen|unlisten)( .*)?"),
            "this would outlast the call on a pooled connection. Use SET LOCAL in a transaction, or put a setting in the options of --db.",
            Pattern.compile("copy .*"),
            "the drivers have no COPY in common. Use INSERT or SELECT.");

    private final SqlSource source;
    private final Tokens tokens;
    private final List<String> slots;
    private final ScriptOutline outline;
    private final List<SqlSource.Mistake> problems = new ArrayList<>();
    /** Where the statements that were read last stand among the commands. There are several where {@code \;} joins them. */
    private final List<Integer> joined = new ArrayList<>();

    private int sent;

    private ScriptParser(SqlSource source, List<String> slots) {
        this.source = source;
        this.tokens = new Tokens(source);
        this.slots = slots;
        this.outline = new ScriptOutline(source);
    }

    /** Adds its variables to those of the scripts of its mix that were read before it. */
    public static ParsedScript parse(String name, int weight, SqlSource source, List<String> slots) {
        ScriptParser parser = new ScriptParser(source, slots);
        parser.slot(ParsedScript.CLIENT_ID);
        parser.readAll();
        return new ParsedScript(
                name,
                weight,
                source,
                List.copyOf(parser.outline.commands),
                List.copyOf(slots),
                List.copyOf(parser.problems));
    }

    private void readAll() {
        while (!tokens.peek().isEmpty() && problems.size() < MOST_PROBLEMS) {
            attempt(() -> {
                tokens.skipGaps();
                if (tokens.peek().equals("\\")) {
                    backslashCommand();
                } else if (!tokens.peek().isEmpty() && !tokens.takeIf(";")) {
                    statements();
                }
            });
        }
        if (problems.size() < MOST_PROBLEMS) {
            problems.addAll(outline.unfinished());
        }
        if (sent == 0 && problems.isEmpty()) {
            problems.add(source.mistake(0, "the script has no statement. Give it one, such as: select 1;"));
        }
    }

    private void attempt(Runnable reading) {
        try {
            reading.run();
        } catch (SqlSource.Mistake e) {
            problems.add(e);
        }
    }

    private void backslashCommand() {
        int start = tokens.offset();
        tokens.take();
        String command = Tokens.isName(tokens.peek()) ? tokens.take().toLowerCase(Locale.ROOT) : "";
        int restAt = tokens.offset();
        String rest = tokens.takeLine();
        String argument = rest.replaceFirst("(--|/\\*).*", "");
        if (command.matches("else|endif|\\w+pipeline") && !argument.isBlank()) {
            problems.add(source.mistake(restAt, "the command must end here, with its line."));
        }
        switch (command) {
            case "set" -> assign(restAt, rest);
            case "gset", "aset" -> store(start, new ParsedScript.Storing(argument.strip(), command.equals("gset")));
            case "if", "elif" -> {
                if (command.equals("if")) {
                    outline.openChoice(start);
                } else {
                    outline.nextBranch(start, false);
                }
                outline.condition(ExpressionParser.parse(source, restAt, rest, this::slot));
            }
            case "else" -> outline.nextBranch(start, true);
            case "endif" -> outline.closeChoice(start);
            case "sleep" -> sleep(restAt, argument);
            case "startpipeline", "endpipeline" -> outline.pipeline(start, command.startsWith("start"));
            case "syncpipeline" -> {
                outline.pipeline(start, false);
                outline.pipeline(start, true);
            }
            case "shell", "setshell" -> {
                if (command.equals("setshell")) {
                    assignNothing(argument.strip().split("\\s", 2)[0]);
                }
                throw source.mistake(
                        start,
                        "pgduel runs no programs for a script, since starting one would be measured in place of the driver. Run it beforehand, and pass its result with --define or --param.");
            }
            default ->
                throw source.mistake(
                        start,
                        String.valueOf(BadInputException.unknown("command", command, COMMANDS)
                                .getMessage()));
        }
        joined.clear();
    }

    private void assign(int offset, String rest) {
        Matcher parts = ASSIGNMENT.matcher(rest);
        if (!parts.matches()) {
            throw source.mistake(offset, "give a variable's name and its value, as in: \\set id random(1, 1000)");
        }
        int slot = slot(parts.group(1));
        try {
            ExpressionParser.Parsed value =
                    ExpressionParser.parse(source, offset + parts.start(2), parts.group(2), this::slot);
            outline.commands.add(new ParsedScript.Ready(new Script.Assign(slot, value.expression()), value.uses()));
        } catch (SqlSource.Mistake e) {
            assignNothing(parts.group(1));
            throw e;
        }
    }

    /** Stands in for a command that is refused, so that its variable is not reported as unknown too. */
    private void assignNothing(String name) {
        outline.commands.add(new ParsedScript.Ready(new Script.Assign(slot(name), new Expression.Constant(null))));
    }

    private void sleep(int offset, String argument) {
        Matcher parts = SLEEP.matcher(argument);
        if (!parts.matches()) {
            throw source.mistake(
                    offset, "give a whole number or a :variable, and then us, ms or s, as in: \\sleep 5 ms");
        }
        ExpressionParser.Parsed amount =
                ExpressionParser.parse(source, offset + parts.start(1), parts.group(1), this::slot);
        String unit = Objects.requireNonNullElse(parts.group(2), "s").toLowerCase(Locale.ROOT);
        outline.commands.add(new ParsedScript.Ready(
                new Script.Sleep(amount.expression(), requireNonNull(MICROS.get(unit))), amount.uses()));
    }

    private void store(int start, ParsedScript.Storing storing) {
        if (outline.isInPipeline()) {
            throw source.mistake(start, "no reply can be stored inside a pipeline. Move this statement out of it.");
        }
        if (joined.isEmpty() || !(storing.prefix().isEmpty() || Tokens.isName(storing.prefix()))) {
            throw source.mistake(
                    start,
                    "this must follow the statement whose row it stores, and takes at most a prefix for the names.");
        }
        for (int place : storing.needsOneRow() ? joined.subList(joined.size() - 1, joined.size()) : joined) {
            ParsedScript.Statement read = (ParsedScript.Statement) outline.commands.get(place);
            outline.commands.set(place, new ParsedScript.Statement(read.sql(), read.offset(), read.uses(), storing));
        }
    }

    /** Reads one statement, or several that {@code \;} joins into a pipeline. */
    private void statements() {
        joined.clear();
        boolean opened = false;
        boolean more = true;
        while (more) {
            tokens.skipGaps();
            ParsedScript.Statement statement = statement();
            more = tokens.takeIf("\\;");
            if (more && !outline.isInPipeline()) {
                outline.pipeline(statement.offset(), true);
                opened = true;
            }
            if (!statement.sql().isEmpty()) {
                attempt(() -> add(statement));
            }
        }
        if (opened) {
            outline.pipeline(tokens.offset(), false);
        }
    }

    private ParsedScript.Statement statement() {
        int start = tokens.offset();
        int problemsBefore = problems.size();
        StringBuilder sql = new StringBuilder();
        List<ParsedScript.Use> uses = new ArrayList<>();
        while (!tokens.peek().matches("[;\\\\]?")) {
            int offset = tokens.offset();
            String token = tokens.take();
            if (token.equals(":") && tokens.takeIf(":")) {
                sql.append("::");
            } else if (token.equals(":") && Tokens.isName(tokens.peek())) {
                uses.add(new ParsedScript.Use(tokens.take(), offset));
                char before = sql.isEmpty() ? 'a' : sql.charAt(sql.length() - 1);
                if (before == '_') {
                    problems.add(source.mistake(offset, Hazards.VARIABLE_AS_NAME));
                }
                // A placeholder straight after a word would be a part of it.
                sql.append(Character.isJavaIdentifierPart(before) ? " $" : "$").append(uses.size());
            } else if (token.matches("\\$\\d+")
                    || (token.equals(":") && tokens.peek().startsWith("'"))) {
                problems.add(
                        source.mistake(offset, "write a variable as :name. It is always bound, and needs no quotes."));
            } else {
                // In a script a question mark is always an operator.
                sql.append(token.startsWith("?") ? "??".repeat(token.length()) : token);
            }
        }
        // SET takes no parameter, and the function that does the same does.
        String text = SET_LOCAL.matcher(sql.toString().strip()).matches()
                ? SET_LOCAL.matcher(sql.toString().strip()).replaceFirst("select set_config('$1', \\$1, true)")
                : sql.toString().strip();
        return new ParsedScript.Statement(problems.size() > problemsBefore ? "" : text, start, uses, null);
    }

    private void add(ParsedScript.Statement statement) {
        int offset = statement.offset();
        String words = Hazards.words(statement.sql());
        Matcher begin = BEGIN.matcher(words);
        Matcher end = END.matcher(words);
        if (begin.matches()) {
            String options = begin.group(1);
            outline.begin(
                    offset,
                    new SteppedTransaction.Mode(
                            Arrays.stream(SteppedTransaction.Isolation.values())
                                    .filter(level ->
                                            options.toUpperCase(Locale.ROOT).contains(level.sql()))
                                    .findFirst()
                                    .orElse(SteppedTransaction.Isolation.DEFAULT),
                            options.contains("read only")));
            if (options.matches(".*(?<!not) deferrable.*")) {
                // Not every library's BEGIN has this option.
                outline.commands.add(new ParsedScript.Statement("set transaction deferrable", offset, List.of(), null));
            }
            return;
        }
        if (end.matches()) {
            outline.end(
                    offset,
                    end.group(1).matches("commit|end")
                            ? SteppedTransaction.End.COMMIT
                            : SteppedTransaction.End.ROLLBACK,
                    " and chain".equals(end.group(2)));
            return;
        }
        Optional<String> refusal = Hazards.of(statement.sql(), outline.mayBeInTransaction() || outline.isInPipeline())
                .or(() -> REFUSED.entrySet().stream()
                        .filter(each -> each.getKey().matcher(words).matches())
                        .map(Map.Entry::getValue)
                        .findFirst());
        if (refusal.isPresent()) {
            if (words.matches("(begin|start) .*") && !outline.mayBeInTransaction()) {
                outline.begin(offset, SteppedTransaction.Mode.DEFAULT);
            }
            throw source.mistake(offset, refusal.get());
        }
        if (++sent > MOST_STATEMENTS) {
            tokens.moveTo(source.text().length());
            throw source.mistake(
                    offset,
                    "the script is over the limit of " + Numbers.plain(MOST_STATEMENTS)
                            + " statements. Split it, or give one statement to --sql with --batch.");
        }
        joined.add(outline.commands.size());
        outline.commands.add(statement);
    }

    private int slot(String name) {
        if (!slots.contains(name)) {
            slots.add(name);
        }
        return slots.indexOf(name);
    }
}
