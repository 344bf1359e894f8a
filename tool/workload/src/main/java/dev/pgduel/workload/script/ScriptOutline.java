package dev.pgduel.workload.script;

import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.harness.workload.Expression;
import dev.pgduel.harness.workload.Script;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** The commands of a script as they are read. It matches up branches, transactions and pipelines, and refuses those that do not. */
final class ScriptOutline {
    private static final Expression NEVER = new Expression.Constant(false);

    /** Whether a transaction is open. After a branch, both may be possible. */
    private record Openness(boolean mayBeOpen, boolean mayBeClosed) {
        static final Openness CLOSED = new Openness(false, true);
        static final Openness OPEN = new Openness(true, false);

        Openness or(Openness other) {
            return new Openness(mayBeOpen || other.mayBeOpen, mayBeClosed || other.mayBeClosed);
        }
    }

    /** An {@code \if} whose {@code \endif} is still to come. */
    private static final class Choice {
        final int offset;
        final Openness before;
        /** The skips that lead from the end of each branch to the {@code \endif}. */
        final List<Integer> exits = new ArrayList<>();

        Openness after = new Openness(false, false);
        /** The skip that leads to the next branch, or -1 after {@code \else}. */
        int test = -1;

        Choice(int offset, Openness before) {
            this.offset = offset;
            this.before = before;
        }
    }

    final List<ParsedScript.Command> commands = new ArrayList<>();
    private final SqlSource source;
    private final Deque<Choice> choices = new ArrayDeque<>();
    private Openness transaction = Openness.CLOSED;
    private SteppedTransaction.Mode mode = SteppedTransaction.Mode.DEFAULT;
    private int begunAt;
    private int pipelineAt = -1;

    ScriptOutline(SqlSource source) {
        this.source = source;
    }

    boolean mayBeInTransaction() {
        return transaction.mayBeOpen;
    }

    boolean isInPipeline() {
        return pipelineAt >= 0;
    }

    void begin(int offset, SteppedTransaction.Mode how) {
        if (!transaction.mayBeClosed) {
            throw source.mistake(offset, "a transaction is already open. COMMIT it first.");
        }
        begunAt = offset;
        mode = how;
        transaction = Openness.OPEN;
        commands.add(new ParsedScript.Ready(new Script.Begin(how)));
    }

    void end(int offset, SteppedTransaction.End how, boolean chain) {
        if (!transaction.mayBeOpen) {
            throw source.mistake(offset, "there is nothing to commit or roll back. Put BEGIN before this.");
        }
        transaction = Openness.CLOSED;
        commands.add(new ParsedScript.Ready(new Script.End(how)));
        if (chain) {
            begin(offset, mode);
        }
    }

    void pipeline(int offset, boolean starts) {
        if (starts == isInPipeline()) {
            throw source.mistake(
                    offset,
                    starts
                            ? "a pipeline is already open. End it with \\endpipeline."
                            : "no pipeline is open. Put \\startpipeline before this.");
        }
        pipelineAt = starts ? offset : -1;
        commands.add(new ParsedScript.Ready(new Script.Pipeline(starts)));
    }

    /** Notes an {@code \if}, whose condition follows. */
    void openChoice(int offset) {
        choices.push(new Choice(offset, transaction));
        condition(new ExpressionParser.Parsed(NEVER, List.of()));
    }

    /** Notes an {@code \elif}, whose condition follows, or an {@code \else}. */
    void nextBranch(int offset, boolean isLast) {
        Choice choice = innermost(offset);
        if (choice.test < 0) {
            throw source.mistake(offset, "this follows an \\else, which must be the last branch. Move it up.");
        }
        choice.exits.add(commands.size());
        commands.add(new ParsedScript.Ready(new Script.SkipUnless(NEVER, 0)));
        leadHere(choice.test);
        choice.test = -1;
        choice.after = choice.after.or(transaction);
        transaction = choice.before;
        if (!isLast) {
            condition(new ExpressionParser.Parsed(NEVER, List.of()));
        }
    }

    /** Gives the latest branch its condition. Until then it has one that never holds, so that a mistake in it leaves the outline whole. */
    void condition(ExpressionParser.Parsed condition) {
        Choice choice = choices.element();
        if (choice.test >= 0) {
            commands.remove(choice.test);
        }
        choice.test = commands.size();
        commands.add(new ParsedScript.Ready(new Script.SkipUnless(condition.expression(), 0), condition.uses()));
    }

    void closeChoice(int offset) {
        Choice choice = innermost(offset);
        choices.pop();
        choice.exits.forEach(this::leadHere);
        transaction = transaction.or(choice.after);
        if (choice.test >= 0) {
            leadHere(choice.test);
            transaction = transaction.or(choice.before);
        }
    }

    private Choice innermost(int offset) {
        return Optional.ofNullable(choices.peek())
                .orElseThrow(() -> source.mistake(offset, "there is no \\if before this. Add one."));
    }

    private void leadHere(int skip) {
        ParsedScript.Ready ready = (ParsedScript.Ready) commands.get(skip);
        commands.set(
                skip,
                new ParsedScript.Ready(
                        new Script.SkipUnless(
                                ((Script.SkipUnless) ready.step()).condition(), commands.size() - skip - 1),
                        ready.uses()));
    }

    /** Returns a mistake for each block that is still open at the end of the script. */
    List<SqlSource.Mistake> unfinished() {
        List<SqlSource.Mistake> open = new ArrayList<>();
        choices.forEach(choice -> open.add(source.mistake(choice.offset, "this \\if is never ended. Add \\endif.")));
        if (!transaction.mayBeClosed) {
            open.add(source.mistake(begunAt, "this transaction is never committed. End it with COMMIT or ROLLBACK."));
        }
        if (isInPipeline()) {
            open.add(source.mistake(pipelineAt, "this pipeline is never ended. Add \\endpipeline."));
        }
        return open;
    }
}
