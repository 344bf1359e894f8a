package dev.pgduel.report.rounds;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;

import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The findings and sections that only a run of the user's own service has. */
record ServiceReport(Manifest manifest, Summary summary) {
    private static final Map<String, String> LAYERS = Map.of(
            "driver", "driver", "pool", "pool", "orm", "ORM", "web", "web stack", "netty", "Netty", "rest", "rest");

    /** For each service that a pool was found for, the one to deploy, why, and how to set it. */
    List<String> recommendations() {
        List<String> sentences = new ArrayList<>();
        for (PoolSize size : summary.sizing()) {
            if (size.recommendedPool() != null) {
                String property = manifest.servicesOf(size.contender()).stream()
                        .flatMap(service -> Stream.ofNullable(service.poolProperty()))
                        .findFirst()
                        .orElse("maximumPoolSize");
                sentences.add("Give " + size.contender() + " a pool of " + size.recommendedPool() + " for "
                        + Numbers.plain(size.rate())
                        + " requests a second. That is twice the smallest that met the target, which leaves room for twice the traffic or a database that is twice as slow: "
                        + property + "=" + size.recommendedPool());
            }
        }
        return sentences;
    }

    /** The most that another driver could save the baseline. */
    Optional<String> driverShare() {
        return profiled().stream()
                .filter(each -> each.contender().equals(summary.baseline()))
                .findFirst()
                .map(service -> {
                    Map<String, Double> shares = requireNonNull(service.cpuShares());
                    return "The driver and its pool take "
                            + Numbers.roundPercent(
                                    shares.getOrDefault("driver", 0.0) + shares.getOrDefault("pool", 0.0))
                            + " of the CPU of " + service.contender()
                            + (shares.containsKey("netty")
                                    ? ", and Netty, which may work for the driver, " + share(service, "netty") + "."
                                    : ", so another driver could save only part of that.")
                            + " The ORM takes " + share(service, "orm") + ", and the web stack " + share(service, "web")
                            + ".";
                });
    }

    List<Report.Section> sections() {
        List<Table.Column<Summary.Footprint>> layers =
                new ArrayList<>(List.of(text("contender", Summary.Footprint::contender)));
        profiled().stream()
                .flatMap(each -> requireNonNull(each.cpuShares()).keySet().stream())
                .distinct()
                .forEach(layer -> layers.add(figure(LAYERS.getOrDefault(layer, layer), each -> share(each, layer))));
        return List.of(
                new Report.Section(
                        "Where the service's CPU goes",
                        "From one short profile at the measured load, so each share may be off by a few points. The JDK and other libraries count for the layer that calls them. The rest is the service's own code, the garbage collector and any scheduler of virtual threads.",
                        false,
                        List.of(Table.of(profiled(), layers))),
                new Report.Section(
                        "Start-up and memory",
                        "Start-up lasts until the port accepts a connection. The live heap is what a full collection left after the measuring. Resident memory includes the whole fixed heap.",
                        false,
                        List.of(Table.of(
                                summary.contenders().stream()
                                        .filter(each -> each.startMillis() != null)
                                        .toList(),
                                List.of(
                                        text("contender", Summary.Footprint::contender),
                                        figure(
                                                "start-up",
                                                each -> Numbers.time(1e3 * requireNonNull(each.startMillis()))),
                                        figure("live heap", this::liveHeap),
                                        figure(
                                                "resident",
                                                each -> each.residentBytes() == null
                                                        ? "-"
                                                        : Numbers.megabytes(each.residentBytes())))))));
    }

    private String liveHeap(Summary.Footprint service) {
        return manifest.servicesOf(service.contender()).stream()
                .flatMap(each -> Stream.ofNullable(each.liveHeapBytes()))
                .max(Long::compare)
                .map(Numbers::megabytes)
                .orElse("-");
    }

    private List<Summary.Footprint> profiled() {
        return summary.contenders().stream()
                .filter(each -> each.cpuShares() != null && !each.cpuShares().isEmpty())
                .toList();
    }

    private static String share(Summary.Footprint service, String layer) {
        return Numbers.roundPercent(requireNonNull(service.cpuShares()).getOrDefault(layer, 0.0));
    }
}
