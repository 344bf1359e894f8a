package dev.pgduel.engine.http;

import dev.pgduel.analysis.read.Jtl;
import dev.pgduel.analysis.read.JtlSample;
import dev.pgduel.analysis.summary.HttpWarnings;
import dev.pgduel.engine.process.RunException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/**
 * The part of one turn's JTL that counts.
 *
 * @param discarded the right replies outside the window
 */
record JtlWindow(Histogram latencyMicros, long discarded, Map<String, Long> errors) {
    /** A load that was not timed. */
    static JtlWindow ofCalls(long calls) {
        return new JtlWindow(new Histogram(2), calls, Map.of());
    }

    /** Counts the requests that ended in a window, which opens a ramp-up after the first began. */
    static JtlWindow read(Path jtl, String label, Duration ramp, Duration length) {
        List<JtlSample> samples = new ArrayList<>();
        Jtl.read(jtl, samples::add);
        long opens =
                samples.stream().mapToLong(JtlSample::timestampMillis).min().orElse(0) + ramp.toMillis();
        Histogram latency = new Histogram(2);
        Map<String, Long> errors = new TreeMap<>();
        long discarded = 0;
        for (JtlSample sample : samples) {
            long ended = sample.timestampMillis() + sample.elapsedMillis();
            if (!sample.success()) {
                errors.merge(cause(sample, label), 1L, Long::sum);
            } else if (ended >= opens && ended < opens + length.toMillis()) {
                latency.recordValue(sample.elapsedMillis() * 1_000L);
            } else {
                discarded++;
            }
        }
        return new JtlWindow(latency, discarded, errors);
    }

    /** JMeter ends well whatever its assertions found, so this is where a wrong reply fails the run. */
    private static String cause(JtlSample failed, String label) {
        if (failed.code().equals("200")) {
            throw new RunException(
                    label
                            + " failed an assertion: its reply was not the value that was sent, so no figure of it can be trusted.");
        }
        if (failed.message().matches(".*(Cannot|Can't) assign requested address.*|.*Address already in use.*")) {
            return HttpWarnings.NO_PORTS;
        }
        if (failed.code().matches(".*(HttpHostConnect|UnknownHost)Exception")) {
            throw new RunException("No echo server answers for " + label + ": "
                    + failed.message().replaceFirst("^Non HTTP response message: ", "")
                    + ". Start one with pgduel serve.");
        }
        return failed.code().matches("\\d+")
                ? "HTTP " + failed.code()
                : failed.code().replaceFirst(".*[ .]", "");
    }
}
