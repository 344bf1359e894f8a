package dev.pgduel.harness.meter;

import dev.pgduel.api.Setup;
import dev.pgduel.harness.workload.ScriptCounts;
import java.util.List;
import java.util.Map;

/** What an echo server says of itself on its management port.
 *
 * @param refusals the requests so far that got a 503, by cause
 */
public record ServerState(
        String contender,
        String stack,
        Setup setup,
        JvmMeter.Reading used,
        int peakThreads,
        Map<String, Long> refusals,
        List<ScriptCounts> scripts) {}
