package dev.pgduel.runner.rounds;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.load.Tally;
import dev.pgduel.results.store.Turn;
import java.util.List;
import java.util.stream.IntStream;

/** Makes a stored turn of what the load loop has counted. */
public final class Tallies {

    private Tallies() {}

    /** Names the counts of each script. The load loop has none yet for a script that it has never called. */
    public static List<Turn.Operation> operations(List<String> names, List<Reply.ScriptCount> counts) {
        return IntStream.range(0, names.size())
                .mapToObj(i -> {
                    Reply.ScriptCount count = i < counts.size() ? counts.get(i) : new Reply.ScriptCount(0, 0);
                    return new Turn.Operation(names.get(i), count.calls(), count.errors(), null, null);
                })
                .toList();
    }

    /** Adds the latency to a turn's counts. A workload that is slow on purpose in some calls has that of the others too. */
    public static Turn timed(Turn turn, Tally tally, boolean hasSlowCalls) {
        boolean paced = turn.point().rate() != null;
        List<Turn.Operation> counts = requireNonNullElse(turn.operations(), List.of());
        return turn.withLatency(tally.latencyMicros())
                .withDetails(
                        hasSlowCalls ? Turn.encode(tally.fastLatencyMicros()) : null,
                        paced ? Long.valueOf(tally.latenessMicros().getValueAtPercentile(99)) : null,
                        paced ? null : tally.slowestCallerShare())
                .withOperations(IntStream.range(0, counts.size())
                        .mapToObj(i -> {
                            Turn.Operation each = counts.get(i);
                            String latency = i < tally.scripts().size()
                                    ? Turn.encode(tally.scripts().get(i).latencyMicros())
                                    : null;
                            return new Turn.Operation(
                                    each.name(), each.calls(), each.errors(), latency, each.statuses());
                        })
                        .toList())
                .as(Turn.Kind.WHOLE);
    }
}
