package dev.pgduel.results.gate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.summingLong;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.results.summary.GateResult;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Holds every change to its limits. It passes only what it has shown to be within them, and fails only what it has shown to be past them. */
public final class Gate {
    private final List<Check> checks;
    private final List<String> lost;

    /** False while a limit on a rate or a latency has no measurement, or while nothing has been checked at all. */
    private final boolean coversLimits;

    /** Also takes the names of the cells that only the old side has. They keep the gate from passing, since they may have crashed. */
    public Gate(List<Change> changes, List<String> lost, List<ServiceCheck> ofServices, Limits limits) {
        this.lost = lost;
        List<GateCheck> ofChanges = checksOf(changes, limits);
        checks = Stream.<Check>concat(ofServices.stream(), ofChanges.stream()).toList();
        coversLimits = !(limits.shares().isEmpty() ? ofServices : ofChanges).isEmpty();
    }

    private static List<GateCheck> checksOf(List<Change> changes, Limits limits) {
        Map<Boolean, Long> sizes = changes.stream()
                .collect(groupingBy(
                        Change::isPart,
                        summingLong(change -> change.limited(limits).size())));
        List<GateCheck> checks = new ArrayList<>();
        for (Change change : changes) {
            // The single thread counts of a run together have as much chance of a false failure as its overall checks.
            double familyShare = 1.0 / sizes.size() / requireNonNull(sizes.get(change.isPart()));
            change.limited(limits)
                    .forEach((figure, limit) -> checks.add(GateCheck.of(change, figure, limit, familyShare)));
        }
        return checks;
    }

    public GateResult result() {
        return new GateResult(outcome(), checks.stream().map(Check::result).toList());
    }

    public GateResult.Outcome outcome() {
        if (having(GateResult.Outcome.FAILED).findAny().isPresent()) {
            return GateResult.Outcome.FAILED;
        }
        return coversLimits && lost.isEmpty() && undecided().findAny().isEmpty()
                ? GateResult.Outcome.PASSED
                : GateResult.Outcome.UNDECIDED;
    }

    /** The contenders that more rounds could decide. */
    public Set<String> open() {
        return undecided()
                .filter(Check::open)
                .map(check -> check.result().contender())
                .collect(toSet());
    }

    public Stream<Check> having(GateResult.Outcome outcome) {
        return checks.stream().filter(check -> check.is(outcome));
    }

    /** Returns the undecided checks of the contenders that have not failed. */
    public Stream<Check> undecided() {
        Set<String> failed = having(GateResult.Outcome.FAILED)
                .map(check -> check.result().contender())
                .collect(toSet());
        return having(GateResult.Outcome.UNDECIDED)
                .filter(check ->
                        check.isNeeded() && !failed.contains(check.result().contender()));
    }

    public List<Check> checks() {
        return checks;
    }

    /** The names of the cells that only the old side has. */
    public List<String> lost() {
        return lost;
    }
}
