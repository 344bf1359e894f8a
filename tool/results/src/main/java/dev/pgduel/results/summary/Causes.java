package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.partitioningBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Why a run came out as it did. */
public record Causes(@JsonUnwrapped Evidence why, List<Limit> limits, List<Ceiling> ceilings) {

    static Causes of(StoredRun run, List<Cell> cells) {
        Manifest manifest = run.manifest();
        Evidence why = manifest.progress().why();
        List<Limit> limits = new ArrayList<>();
        List<Ceiling> ceilings = new ArrayList<>();
        for (Manifest.Entry entry : manifest.progress().contenders()) {
            if (manifest.quick() || entry.label().equals(Manifest.CONTROL)) {
                continue;
            }
            double roundTrips = why.explanations().stream()
                    .filter(each -> each.contender().equals(entry.label()))
                    .flatMap(each -> Stream.ofNullable(each.roundTrips()))
                    .findFirst()
                    .orElse(1.0);
            Map<Point, List<Cell>> byConditions = cells.stream()
                    .filter(cell -> cell.contender().equals(entry.label()))
                    .collect(groupingBy(cell -> cell.point().overall(), () -> new TreeMap<>(Point.ORDER), toList()));
            for (List<Cell> own : byConditions.values()) {
                Cell busiest = own.get(own.size() - 1);
                Optional<Limit> here = Limit.of(busiest, entry.pipelined(), roundTrips, manifest.machine());
                why.serverLoads().stream()
                        .filter(load -> load.contender().equals(entry.label())
                                && load.point().equals(busiest.point()))
                        .findFirst()
                        .flatMap(load -> here.map(limit -> limit.given(load)))
                        .or(() -> here)
                        .ifPresent(limits::add);
                Ceiling.of(own, entry.pipelined(), why.references()).ifPresent(ceilings::add);
            }
        }
        // Where a contender outran pgbench, that was no ceiling, and a share of it means nothing.
        Set<List<Object>> reached = ceilings.stream()
                .filter(each -> each.share().estimate() > 1)
                .map(each -> List.<Object>of(each.point(), each.pipelined()))
                .collect(toSet());
        return new Causes(
                why,
                limits,
                ceilings.stream()
                        .filter(each -> !reached.contains(List.of(each.point(), each.pipelined())))
                        .toList());
    }

    List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        Map<Boolean, List<String>> byParsing = why.explanations().stream()
                .filter(each -> each.parses() != null)
                .collect(partitioningBy(
                        Evidence.Explanation::parsesAgain, mapping(Evidence.Explanation::contender, toList())));
        if (byParsing.values().stream().noneMatch(List::isEmpty)) {
            warnings.add(
                    new Warning(
                            Warning.Kind.UNEQUAL_WORK,
                            "Statements are parsed again on every call for "
                                    + Numbers.list(requireNonNull(byParsing.get(true))) + ", but not for "
                                    + Numbers.list(requireNonNull(byParsing.get(false)))
                                    + ". To compare the libraries alone, give --settings equal and no option that turns off a statement cache."));
        }
        Set<Long> missed = new HashSet<>();
        for (Evidence.Delay delay : why.delays()) {
            boolean differs = Math.max(delay.measuredMicros(), delay.heldMicros()) > 1.1 * delay.askedMicros() + 300
                    || delay.measuredMicros() < 0.9 * delay.askedMicros() - 300;
            if (differs && missed.add(delay.askedMicros())) {
                warnings.add(new Warning(
                        Warning.Kind.DELAY_DIFFERS,
                        "The proxy was asked for " + Numbers.micros((double) delay.askedMicros()) + ", but added "
                                + Numbers.micros((double) delay.measuredMicros()) + " when idle and held replies "
                                + Numbers.micros((double) delay.heldMicros()) + " under load"
                                + (delay.round() == null ? "." : ", first in round " + delay.round() + ".")));
            }
        }
        return warnings;
    }
}
