package dev.pgduel.runner.http;

import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.LoadException;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.harness.load.TurnPlayer;
import dev.pgduel.results.store.Turn;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.Tallies;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.probe.ProcessProbe;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns of pgduel's own requests to one server. They are paced and timed by the code that does so under JMH. */
public final class HttpLoad implements AutoCloseable {

    private final Scenario scenario;
    private final Subject subject;
    private final HttpCaller caller;
    private final List<String> names;
    private final TurnPlayer player;
    private Duration latestDrain = Duration.ZERO;
    private long trickled;
    private boolean warm;

    /**
     * The server that is loaded.
     *
     * @param meter null for one that runs elsewhere
     * @param database gives the CPU time of its database, where that is on this machine
     */
    public record Subject(
            int round, String label, @Nullable ServerMeter meter, Supplier<Optional<ProcessProbe.CpuTimes>> database) {}

    public HttpLoad(Scenario scenario, Subject subject, HttpCaller caller, RequestSource requests) {
        this.scenario = scenario;
        this.subject = subject;
        this.caller = caller;
        this.names = requests.names();
        RequestsAsCalls calls = new RequestsAsCalls(requests);
        this.player = new TurnPlayer(calls, calls);
    }

    public Turn take(TurnPlan plan) {
        try {
            return play(plan);
        } catch (LoadException e) {
            throw new RunException(subject.label + " failed. " + e.getMessage(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RunException("The run was interrupted.", e);
        }
    }

    private Turn play(TurnPlan plan) throws InterruptedException {
        ServerMeter meter = subject.meter;
        caller.closeIdle();
        Optional<ProcessProbe.CpuTimes> databaseBefore = plan.isShort() ? Optional.empty() : subject.database.get();
        long answeredBefore = player.answered();
        if (meter != null) {
            meter.begin();
        }
        Tally tally = player.play(plan.load());
        long answered = player.answered();
        latestDrain = Duration.ofNanos(tally.drainNanos());
        Turn counted = Turn.ofShort(
                        subject.round,
                        subject.label,
                        plan.point(),
                        plan.length().toNanos(),
                        tally.calls(),
                        answered - answeredBefore - tally.calls(),
                        tally.errors(),
                        1)
                .withOperations(Tallies.operations(names, Reply.ScriptCount.of(tally)));
        Turn.JvmUse use = meter == null ? null : meter.end(counted);
        Long databaseNanos = databaseBefore
                .map(before ->
                        counted.windowShare(subject.database.get().orElseThrow().nanosSince(before)))
                .orElse(null);
        Turn turn = plan.isShort()
                ? counted
                : Tallies.timed(counted, tally, false).withOthers(new Turn.OtherUse(databaseNanos, null));
        if (meter == null || use == null) {
            return turn;
        }
        if (!scenario.timing().maxWarmup().isZero()) {
            player.awaitCompiler(meter::isCompiling);
            trickled += player.answered() - answered;
        }
        // While a JVM warms, it is judged by all of its compiling.
        long compiledMillis = Math.max(use.jitMillis(), meter.rest());
        return turn.withJvm(
                warm
                        ? use
                        : new Turn.JvmUse(
                                use.cpuNanos(),
                                use.bytes(),
                                compiledMillis,
                                use.waitingNanos(),
                                use.waitingCpuNanos()));
    }

    public void endWarmup() {
        warm = true;
    }

    public Duration latestDrain() {
        return latestDrain;
    }

    public long trickledCalls() {
        return trickled;
    }

    @Override
    public void close() {
        player.close();
    }
}
