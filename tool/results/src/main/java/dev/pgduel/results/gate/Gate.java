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
    private final List<ServiceCheck> ofServices;
    private final boolean needsChecks;
    private final List<String> lost;

    /** Also takes the names of the cells that only the old side has. They keep the gate from passing, since they may have crashed. */
    public Gate(List<Change> changes, List<String> lost, List<ServiceCheck> ofServices, Limits limits) {
        this.ofServices = ofServices;
        needsChecks = !limits.shares().isEmpty();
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
        return new GateResult(
                outcome(),
                Stream.concat(
                                ofServices.stream().map(ServiceCheck::result),
                                checks.stream().map(GateCheck::result))
                        .toList());
    }

    public GateResult.Outcome outcome() {
        if (having(GateResult.Outcome.FAILED).findAny().isPresent()
                || ofServices.stream().anyMatch(check -> check.is(GateResult.Outcome.FAILED))) {
            return GateResult.Outcome.FAILED;
        }
        boolean checkedAll = needsChecks ? !checks.isEmpty() : !ofServices.isEmpty();
        return checkedAll
                        && lost.isEmpty()
                        && undecided().findAny().isEmpty()
                        && ofServices.stream().allMatch(check -> check.is(GateResult.Outcome.PASSED))
                ? GateResult.Outcome.PASSED
                : GateResult.Outcome.UNDECIDED;
    }

    public List<ServiceCheck> ofServices() {
        return ofServices;
    }

    /** The contenders that more rounds could decide. */
    public Set<String> open() {
        return Stream.concat(
                        undecided().filter(GateCheck::open).map(GateCheck::result),
                        ofServices.stream().filter(ServiceCheck::open).map(ServiceCheck::result))
                .map(GateResult.Check::contender)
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
