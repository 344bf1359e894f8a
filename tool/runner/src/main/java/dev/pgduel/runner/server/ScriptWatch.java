package dev.pgduel.runner.server;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.ScriptCounts;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.DoubleSupplier;
import java.util.function.ToLongFunction;

/** Adds up what the scripts have done in every JVM of a run: how many calls wrote, and since when statements have had no rows. */
public final class ScriptWatch {
    /** A write that misses costs far less than one that hits. A query may find nothing by design, so it has more room. */
    private static final double UNCHANGED_SHARE = 0.01;

    private static final double NOT_FOUND_SHARE = 0.5;
    private static final double NOT_FOUND_RISE = 0.2;

    private final List<Script> scripts;
    private final DoubleSupplier clock;
    private final Map<List<Object>, ScriptCounts> latest = new HashMap<>();
    private final Map<String, NavigableMap<Long, ScriptCounts>> bySecond = new LinkedHashMap<>();
    private long otherWrites;
    private long measuringSecond = Long.MAX_VALUE;

    /** The clock gives the seconds since the run began. */
    ScriptWatch(List<Script> scripts, DoubleSupplier clock) {
        this.scripts = scripts;
        this.clock = clock;
    }

    /** Takes the totals so far of one source of calls, which runs the whole mix. */
    public void update(Object source, List<ScriptCounts> totals) {
        for (int i = 0; i < totals.size(); i++) {
            update(source, scripts.get(i), totals.get(i));
        }
    }

    public synchronized void update(Object source, Script script, ScriptCounts total) {
        ScriptCounts before = requireNonNullElse(latest.put(List.of(source, script.name()), total), ScriptCounts.NONE);
        bySecond.computeIfAbsent(script.name(), absent -> new TreeMap<>())
                .merge((long) clock.getAsDouble(), total.since(before), ScriptCounts::plus);
    }

    /** Takes the calls of each script that pgbench has made, of whose rows nothing is known. */
    public synchronized void addCalls(List<Long> calls, int repeats) {
        for (int i = 0; i < scripts.size(); i++) {
            otherWrites += scripts.get(i).writes() ? repeats * calls.get(i) : 0;
        }
    }

    public synchronized void measuringBegins() {
        measuringSecond = Math.min(measuringSecond, (long) clock.getAsDouble());
    }

    synchronized long writingCalls() {
        return otherWrites
                + latest.values().stream().mapToLong(ScriptCounts::writing).sum();
    }

    synchronized List<Warning> warnings() {
        List<Warning> warnings = new ArrayList<>();
        bySecond.forEach((script, seconds) -> {
            seconds.values().removeIf(counts -> counts.calls() == 0);
            if (!seconds.isEmpty()) {
                double atFirst = share(seconds.firstEntry().getValue(), ScriptCounts::notFound);
                warning(script, seconds, "changed", ScriptCounts::unchanged, UNCHANGED_SHARE)
                        .or(() -> warning(
                                script,
                                seconds,
                                "found",
                                ScriptCounts::notFound,
                                Math.min(NOT_FOUND_SHARE, atFirst + NOT_FOUND_RISE)))
                        .ifPresent(warnings::add);
            }
        });
        return warnings;
    }

    /** Looks for the first second that has the share of misses, and keeps it over the rest of the run. */
    private Optional<Warning> warning(
            String script,
            NavigableMap<Long, ScriptCounts> seconds,
            String verb,
            ToLongFunction<ScriptCounts> missed,
            double least) {
        ScriptCounts rest = seconds.values().stream().reduce(ScriptCounts.NONE, ScriptCounts::plus);
        for (Map.Entry<Long, ScriptCounts> second : seconds.entrySet()) {
            if (share(second.getValue(), missed) >= least
                    && share(rest, missed) >= least
                    && missed.applyAsLong(rest) > 1 / least) {
                return Optional.of(
                        new Warning(
                                Warning.Kind.NO_ROWS,
                                (script.isEmpty() ? "Your statement " : "A statement of the script " + script + " ")
                                        + verb + " no rows in "
                                        + Numbers.percent(share(rest, missed)) + " of its calls, from "
                                        + second.getKey() + " s into the run"
                                        + (second.getKey() < measuringSecond ? ", before measuring began" : "")
                                        + ". Such a call does less work. Give it enough rows for the whole run, and keys that exist."));
            }
            rest = rest.since(second.getValue());
        }
        return Optional.empty();
    }

    private static double share(ScriptCounts counts, ToLongFunction<ScriptCounts> missed) {
        return missed.applyAsLong(counts) / (double) counts.calls();
    }
}
