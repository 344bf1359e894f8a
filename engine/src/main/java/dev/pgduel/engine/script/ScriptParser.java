package dev.pgduel.engine.script;

import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.Script;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads the part of pgbench's script language that every driver can run alike, and refuses the rest. */
public final class ScriptParser {
    public static final int MOST_MEGABYTES = 1;
    static final int MOST_COMMANDS = 200;

    private static final Pattern BEGIN = Pattern.compile("begin( work| transaction)?|start transaction");
    private static final Pattern COMMIT = Pattern.compile("(commit|end)( work| transaction)?");

    /** The statements that a pool cannot run as pgbench would, by their words, with the way out. */
    private static final Map<Pattern, String> REFUSED = Map.of(
            Pattern.compile("(begin|start transaction) .*"),
                    "BEGIN takes no options here. Follow a plain BEGIN with SET TRANSACTION.",
            Pattern.compile("(commit|end) .*|(rollback|abort)(?!( work| transaction)? to )( .*)?"),
                    "a transaction ends with a plain COMMIT or END. One that fails is rolled back.",
            Pattern.compile(
                            "(set(?! (local|transaction|constraints) )|reset|discard|prepare|execute|deallocate|listen|unlisten)( .*)?"),
                    "this would outlast the call on a pooled connection. Use SET LOCAL in a transaction, or put a setting in the options of --db.",
            Pattern.compile("copy .*"), "the drivers have no COPY in common. Use INSERT or SELECT.");

    private final Tokens tokens;
    private final Map<String, String> defines;
    private final List<ParsedScript.Command> commands = new ArrayList<>();
    private final List<String> slots = new ArrayList<>(List.of(ParsedScript.CLIENT_ID));
    private int begunAt = -1;
    private int sent;
    private int sentBeforeBegin;

    private ScriptParser(SqlSource source, Map<String, String> defines) {
        this.tokens = new Tokens(source);
        this.defines = defines;
    }

    public static ParsedScript parse(String name, int weight, SqlSource source, Map<String, String> defines) {
        ScriptParser parser = new ScriptParser(source, defines);
        parser.readAll();
        return new ParsedScript(name, weight, source, List.copyOf(parser.commands), List.copyOf(parser.slots));
    }

    private void readAll() {
        for (tokens.skipGaps(); !tokens.peek().isEmpty(); tokens.skipGaps()) {
            if (commands.size() == MOST_COMMANDS) {
                throw tokens.mistake("the script is over the limit of " + MOST_COMMANDS + " commands. Split it.");
            }
            if (tokens.peek().equals("\\")) {
                backslashCommand();
            } else if (!tokens.takeIf(";")) {
                statement();
            }
        }
        if (begunAt >= 0) {
            throw tokens.mistake(begunAt, "this transaction is never committed. End it with COMMIT.");
        }
        if (sent == 0) {
            throw tokens.mistake(0, "the script has no statement. Give it one, such as: select 1;");
        }
    }

    private void backslashCommand() {
        int start = tokens.offset();
        tokens.take();
        String command = tokens.take().toLowerCase(Locale.ROOT);
        if (!command.matches("g?set")) {
            throw tokens.mistake(start, "this command is not supported. A script may use \\set and \\gset.");
        }
        tokens.skipGapsInLine();
        String name = Tokens.isName(tokens.peek()) ? tokens.take() : "";
        if (command.equals("gset")) {
            if (commands.isEmpty()
                    || !(commands.get(commands.size() - 1) instanceof ParsedScript.Statement last)
                    || last.gsetPrefix() != null) {
                throw tokens.mistake(start, "\\gset must follow the statement whose row it stores.");
            }
            commands.set(commands.size() - 1, new ParsedScript.Statement(last.sql(), last.offset(), last.uses(), name));
        } else if (name.isEmpty()) {
            throw tokens.mistake("give a variable's name and its value, as in: \\set id random(1, 1000)");
        } else {
            int slot = slot(name);
            List<ParsedScript.Use> uses = new ArrayList<>();
            Expression value = new ExpressionParser(tokens, defines, use -> {
                        uses.add(use);
                        return slot(use.name());
                    })
                    .sum();
            commands.add(new ParsedScript.Ready(new Script.Assign(slot, value), uses));
        }
        tokens.skipGapsInLine();
        if (!tokens.peek().matches("\n?")) {
            throw tokens.mistake(
                    "the command must end here, with its line. An expression has the operators + - * / and %.");
        }
    }

    private void statement() {
        int start = tokens.offset();
        StringBuilder sql = new StringBuilder();

        List<ParsedScript.Use> uses = new ArrayList<>();
        while (!tokens.peek().matches("[;\\\\]?")) {
            int offset = tokens.offset();
            String token = tokens.take();
            if (token.equals(":") && tokens.takeIf(":")) {
                sql.append("::");
            } else if (token.equals(":") && Tokens.isName(tokens.peek())) {
                uses.add(new ParsedScript.Use(tokens.take(), offset));
                slot(uses.get(uses.size() - 1).name());
                // A placeholder straight after a word would be a part of it.
                sql.append(sql.isEmpty() || Character.isJavaIdentifierPart(sql.charAt(sql.length() - 1)) ? " $" : "$")
                        .append(uses.size());
            } else if (token.matches("\\$\\d+")
                    || (token.equals(":") && tokens.peek().startsWith("'"))) {
                throw tokens.mistake(offset, "write a variable as :name. It is always bound, and needs no quotes.");
            } else {
                // In a script a question mark is always an operator.
                sql.append(token.startsWith("?") ? "??".repeat(token.length()) : token);
            }
        }
        add(new ParsedScript.Statement(sql.toString().strip(), start, uses, null));
    }

    private void add(ParsedScript.Statement statement) {
        Hazards.of(statement.sql(), begunAt >= 0).ifPresent(why -> {
            throw tokens.mistake(statement.offset(), why);
        });
        String words = Hazards.words(statement.sql());
        if (BEGIN.matcher(words).matches()) {
            if (begunAt >= 0) {
                throw tokens.mistake(statement.offset(), "a transaction is already open. COMMIT it first.");
            }
            begunAt = statement.offset();
            sentBeforeBegin = sent;
            commands.add(new ParsedScript.Ready(new Script.Begin(), List.of()));
        } else if (COMMIT.matcher(words).matches()) {
            if (begunAt < 0 || sent == sentBeforeBegin) {
                throw tokens.mistake(
                        statement.offset(), "there is nothing to commit. Put BEGIN and a statement before this.");
            }
            begunAt = -1;
            commands.add(new ParsedScript.Ready(new Script.Commit(), List.of()));
        } else {
            REFUSED.forEach((refused, why) -> {
                if (refused.matcher(words).matches()) {
                    throw tokens.mistake(statement.offset(), why);
                }
            });
            sent++;
            commands.add(statement);
        }
    }

    private int slot(String name) {
        if (!slots.contains(name)) {
            slots.add(name);
        }
        return slots.indexOf(name);
    }
}
