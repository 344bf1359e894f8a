package dev.pgduel.runner.sustain;

import static java.util.stream.Collectors.toMap;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Reading;
import io.prometheus.metrics.exporter.httpserver.HTTPServer;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.CounterSnapshot;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshot;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Serves the latest second to Prometheus, on loopback. A scrape reads no probe, and one that is unavailable is absent. */
public final class Metrics implements AutoCloseable {
    /** Prometheus's conventions ask for base units. */
    private static final Map<String, BaseUnit> BASE_UNITS = Map.of(
            "%",
            new BaseUnit("ratio", 0.01),
            "MB",
            new BaseUnit("bytes", 1 << 20),
            "MB/s",
            new BaseUnit("bytes_per_second", 1 << 20),
            "ms",
            new BaseUnit("seconds", 0.001),
            "\u00b0C",
            new BaseUnit("celsius", 1));

    private record BaseUnit(String name, double factor) {}

    private record Latest(String label, long rows, double perSecond, Reading reading) {}

    private final @Nullable HTTPServer server;
    private final AtomicReference<@Nullable Latest> latest = new AtomicReference<>();

    Metrics(@Nullable Integer port) {
        server = port == null ? null : serve(port, () -> snapshots(latest.get()));
    }

    private static HTTPServer serve(int port, MultiCollector collector) {
        PrometheusRegistry registry = new PrometheusRegistry();
        registry.register(collector);
        try {
            return HTTPServer.builder()
                    .inetAddress(InetAddress.getLoopbackAddress())
                    .port(port)
                    .registry(registry)
                    .buildAndStart();
        } catch (IOException | IllegalArgumentException e) {
            throw new BadInputException(
                    "Cannot serve metrics on 127.0.0.1:" + port + " (" + e.getMessage()
                            + "). Give another --metrics-port.",
                    e);
        }
    }

    void show(String label, long rows, double perSecond, Reading reading) {
        latest.set(new Latest(label, rows, perSecond, reading));
    }

    private static MetricSnapshots snapshots(@Nullable Latest now) {
        if (now == null) {
            return new MetricSnapshots();
        }
        Labels leg = Labels.of("contender", now.label);
        List<MetricSnapshot> all = new ArrayList<>();
        all.add(CounterSnapshot.builder()
                .name("pgduel_rows")
                .help("The rows of this leg so far")
                .dataPoint(CounterSnapshot.CounterDataPointSnapshot.builder()
                        .labels(leg)
                        .value((double) now.rows)
                        .build())
                .build());
        all.add(gauge("rows_per_second", "The rate of the latest windows", Map.of(leg, now.perSecond)));
        now.reading.figures().forEach((probe, value) -> {
            BaseUnit base = BASE_UNITS.getOrDefault(probe.unit(), new BaseUnit(probe.unit(), 1));
            all.add(gauge(
                    probe.name().toLowerCase(Locale.ROOT) + "_" + base.name,
                    probe.title(),
                    Map.of(leg, value * base.factor)));
        });
        all.add(gauge(
                "wait_share",
                "The share of the time in a wait event",
                now.reading.waits().entrySet().stream()
                        .collect(toMap(wait -> leg.add("event", wait.getKey()), Map.Entry::getValue))));
        return new MetricSnapshots(all);
    }

    private static GaugeSnapshot gauge(String name, String help, Map<Labels, Double> values) {
        GaugeSnapshot.Builder gauge =
                GaugeSnapshot.builder().name("pgduel_" + name).help(help);
        values.forEach((labels, value) -> gauge.dataPoint(GaugeSnapshot.GaugeDataPointSnapshot.builder()
                .labels(labels)
                .value(value)
                .build()));
        return gauge.build();
    }

    @Override
    public void close() {
        if (server != null) {
            server.close();
        }
    }
}
