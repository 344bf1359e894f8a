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

    private final List<GateCheck> checks = new ArrayList<>();
    private final List<String> lost;

    /** Also takes the names of the cells that only the old side has. They keep the gate from passing, since they may have crashed. */
    public Gate(List<Change> changes, List<String> lost, Limits limits) {
        this.lost = lost;
        Map<Boolean, Long> sizes = changes.stream()
                .collect(groupingBy(
                        Change::isPart,
                        summingLong(change -> change.limited(limits).size())));
        for (Change change : changes) {
            // The single thread counts of a run together have as much chance of a false failure as its overall checks.
            double familyShare = 1.0 / sizes.size() / requireNonNull(sizes.get(change.isPart()));
            change.limited(limits)
                    .forEach((figure, limit) -> checks.add(GateCheck.of(change, figure, limit, familyShare)));
        }
    }

    public GateResult result() {
        return new GateResult(outcome(), checks.stream().map(GateCheck::result).toList());
    }

    public GateResult.Outcome outcome() {
        return having(GateResult.Outcome.FAILED).findAny().isPresent()
                ? GateResult.Outcome.FAILED
                : lost.isEmpty() && !checks.isEmpty() && undecided().findAny().isEmpty()
                        ? GateResult.Outcome.PASSED
                        : GateResult.Outcome.UNDECIDED;
    }

    /** The contenders that more rounds could decide. */
    public Set<String> open() {
        return undecided()
                .filter(GateCheck::open)
                .map(check -> check.result().contender())
                .collect(toSet());
    }

    public Stream<GateCheck> having(GateResult.Outcome outcome) {
        return checks.stream().filter(check -> check.is(outcome));
    }

    /** Returns the undecided checks of the contenders that have not failed. */
    public Stream<GateCheck> undecided() {
        Set<String> failed = having(GateResult.Outcome.FAILED)
                .map(check -> check.result().contender())
                .collect(toSet());
        return having(GateResult.Outcome.UNDECIDED)
                .filter(check ->
                        check.isNeeded() && !failed.contains(check.result().contender()));
    }

    public List<GateCheck> checks() {
        return checks;
    }

    /** The names of the cells that only the old side has. */
    public List<String> lost() {
        return lost;
    }
}
