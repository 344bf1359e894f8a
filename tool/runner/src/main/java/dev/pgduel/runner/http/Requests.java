package dev.pgduel.runner.http;

import static java.util.Objects.requireNonNull;

import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.NamedCsvRecord;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.HttpWarnings;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.HdrHistogram.Histogram;

/** One contender's requests in one run of the plan. */
final class Requests {
    private final String label;
    private final Histogram latencyMicros = new Histogram(2);
    private final Map<String, Long> errors = new TreeMap<>();
    private final Map<String, Long> callsByThread = new HashMap<>();
    private long discarded;
    private long lastStartMillis;

    /** By how much the requests in flight change in each millisecond. */
    private final NavigableMap<Long, Integer> inFlightSteps = new TreeMap<>();

    private Requests(String label) {
        this.label = label;
    }

    /** Takes each line of a JTL, with the contender that it belongs to. */
    interface Lines {
        void add(String label, NamedCsvRecord line) throws IOException;
    }

    /** Gives each request to the turn in which it started. Errors count wherever they fall. */
    static Map<String, Requests> read(Path jtl, Timetable timetable, Lines lines) throws IOException {
        Map<String, Requests> all = new LinkedHashMap<>();
        timetable.turns().forEach(slot -> all.computeIfAbsent(slot.server().label(), Requests::new));
        try (CsvReader<NamedCsvRecord> parser = CsvReader.builder().ofNamedCsvRecord(jtl)) {
            for (NamedCsvRecord line : parser) {
                long start = Long.parseLong(line.getField("timeStamp"));
                Timetable.Slot slot = timetable.of(start, line.getField("URL"));
                requireNonNull(all.get(slot.server().label())).add(line, start, slot.counts(start));
                lines.add(slot.server().label(), line);
            }
        }
        return all;
    }

    private void add(NamedCsvRecord line, long startMillis, boolean counts) {
        long millis = Long.parseLong(line.getField("elapsed"));

        lastStartMillis = Math.max(lastStartMillis, startMillis);
        inFlightSteps.merge(startMillis, 1, Integer::sum);
        inFlightSteps.merge(startMillis + millis, -1, Integer::sum);
        if (!Boolean.parseBoolean(line.getField("success"))) {
            errors.merge(cause(line.getField("responseCode"), line.getField("responseMessage")), 1L, Long::sum);
        } else if (counts) {
            latencyMicros.recordValue(millis * 1_000);
            callsByThread.merge(line.getField("threadName"), 1L, Long::sum);
        } else {
            discarded++;
        }
    }

    /** JMeter ends well whatever its assertions found, so this is where a wrong reply fails the run. */
    private String cause(String code, String message) {
        if (code.equals("200")) {
            throw new RunException(
                    label
                            + " failed an assertion: its reply was not the value that was sent, so no figure of it can be trusted.");
        }
        if (message.matches(".*(Cannot|Can't) assign requested address.*|.*Address already in use.*")) {
            return HttpWarnings.NO_PORTS;
        }
        if (code.matches(".*(HttpHostConnect|UnknownHost)Exception")) {
            throw new RunException("No echo server answers for " + label + ": "
                    + message.replaceFirst("^Non HTTP response message: ", "") + ". Start one with pgduel serve.");
        }
        return code.matches("\\d+") ? "HTTP " + code : code.replaceFirst(".*[ .]", "");
    }

    /** Names the causes of the 503s, which only the server knows. */
    void explain(Map<String, Long> refusals) {
        refusals.forEach((cause, count) -> {
            long named = Math.min(count, errors.getOrDefault("HTTP 503", 0L));
            if (named > 0) {
                errors.put("HTTP 503 (" + cause + ")", named);
                errors.computeIfPresent("HTTP 503", (same, left) -> left == named ? null : left - named);
            }
        });
    }

    /** These requests as one turn, or as the sum of several short ones. */
    Turn asTurn(int round, Point point, List<Timetable.Slot> slots, boolean summed) {
        long millis = slots.stream()
                .mapToLong(slot -> slot.closesMillis() - slot.opensMillis())
                .sum();
        long calls = latencyMicros.getTotalCount();
        int threads = requireNonNull(point.threads());
        boolean closedLoop = point.rate() == null;
        long leastCalls = callsByThread.size() < threads ? 0 : Collections.min(callsByThread.values());
        if (summed) {
            return Turn.ofShort(round, label, point, millis * 1_000_000, calls, discarded, errors, slots.size());
        }
        return Turn.of(round, label, point, millis * 1_000_000, calls, discarded, errors, latencyMicros)
                .withDetails(
                        null,
                        closedLoop ? null : waitForThreadMicros(slots.get(0), threads),
                        !closedLoop || calls == 0 ? null : (double) leastCalls * threads / calls);
    }

    /** From the start of its last request to the last reply. */
    Duration drain() {
        return Duration.ofMillis(inFlightSteps.isEmpty() ? 0 : inFlightSteps.lastKey() - lastStartMillis);
    }

    /** The p99, over the moments of a turn, of how long a request that was due then would have waited for a free thread. */
    private long waitForThreadMicros(Timetable.Slot slot, int threads) {
        Histogram waits = new Histogram(2);
        int inFlight = inFlightSteps.headMap(slot.opensMillis()).values().stream()
                .mapToInt(Integer::intValue)
                .sum();
        long fullMillis = 0;
        for (long at = slot.opensMillis(); at < slot.closesMillis(); at++) {
            inFlight += inFlightSteps.getOrDefault(at, 0);
            fullMillis = inFlight >= threads ? fullMillis + 1 : 0;
            waits.recordValue(fullMillis * 1_000);
        }
        return waits.getValueAtPercentile(99);
    }
}
