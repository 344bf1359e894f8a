package dev.pgduel.report.rounds;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;

import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.summary.PoolSize;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The findings and sections that only a run of the user's own service has. */
record ServiceReport(Manifest manifest, Summary summary) {
    private static final Map<String, String> LAYERS = Map.of(
            "driver", "driver", "pool", "pool", "orm", "ORM", "web", "web stack", "netty", "Netty", "rest", "rest");

    /** For each service that a pool was found for, the one to deploy, why, and how to set it. */
    List<String> recommendations() {
        return summary.sizing().stream()
                .filter(size -> size.pool() != null && summary.measured().hasDeployablePool)
                .flatMap(size -> size.recommendedPool() == null ? Stream.of(withheld(size)) : advice(size))
                .toList();
    }

    private Stream<String> advice(PoolSize size) {
        String property = manifest.servicesOf(size.contender()).stream()
                .flatMap(service -> Stream.ofNullable(service.poolProperty()))
                .findFirst()
                .orElse("maximumPoolSize");
        boolean isPrivate = manifest.server() != null && manifest.server().isPrivate();
        String distance = size.delayMicros() > 0
                ? "With a round trip of " + Numbers.micros((double) size.delayMicros())
                        + (isPrivate ? " to its database" : " added")
                : isPrivate ? "With no network before its database" : "With this database";
        return Stream.of(
                distance + ", give " + size.contender() + " a pool of " + size.recommendedPool() + " for "
                        + Numbers.plain(size.rate()) + " requests a second: " + property + "=" + size.recommendedPool(),
                held(size) + "The smallest pool that also takes the bursts is " + size.pool()
                        + ", and twice that leaves room for twice the traffic or a database that is twice as slow.");
    }

    private static String withheld(PoolSize size) {
        return held(size) + "A pool of " + size.pool() + " meets the target for " + size.contender()
                + ", but no size is advised while a smaller one is "
                + (size.undecided().isEmpty()
                        ? "untried. Leave out --pool, and pgduel finds the smallest."
                        : "undecided.");
    }

    private static String held(PoolSize size) {
        return size.heldConnections() == null
                ? ""
                : String.format(
                        Locale.ROOT,
                        "On average, %s holds %.1f connections. ",
                        size.contender(),
                        size.heldConnections());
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
                        "What each request does",
                        "Each was sent alone, a few times, and the play with the fewest statements counts. Transaction control, such as BEGIN, counts as round trips only. The first reply is from a cold JVM.",
                        true,
                        List.of(census())),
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

    private Table census() {
        boolean several = summary.requests().stream()
                        .map(RequestCounts::contender)
                        .distinct()
                        .count()
                > 1;
        return Table.of(
                summary.requests(),
                List.of(
                        text("", each -> (several ? each.contender() + ": " : "") + each.name()),
                        figure("status", each -> Integer.toString(each.status())),
                        figure(
                                "reply",
                                each -> each.replyBytes() < 1_000
                                        ? each.replyBytes() + " B"
                                        : Numbers.plain(each.replyBytes() / 1e3) + " kB"),
                        figure("statements", each -> Numbers.plain((double) each.statements())),
                        figure("round trips", each -> Numbers.plain((double) each.roundTrips())),
                        figure("rows read", each -> Numbers.plain((double) each.rows())),
                        figure("written", each -> Numbers.plain((double) each.rowsWritten())),
                        figure("first reply", each -> Numbers.time(1e3 * each.firstMillis())),
                        text("", ServiceReport::remark)));
    }

    private static String remark(RequestCounts request) {
        List<String> remarks = new ArrayList<>();
        if (request.leaks()) {
            remarks.add("leaks a connection");
        }
        if (request.connectionsAtOnce() > 1) {
            remarks.add("holds " + request.connectionsAtOnce() + " connections at once");
        }
        if (request.doubtful() > 0) {
            remarks.add("may also run " + Numbers.count(request.doubtful(), "statement")
                    + " that a background job runs too");
        }
        if (request.repeated() != null) {
            remarks.add(request.repeated().times() + " times: "
                    + request.repeated()
                            .sql()
                            .replaceFirst("(?i)^select .+? from ", "select \u2026 from ")
                            .replaceFirst("^(.{100}).+", "$1\u2026"));
        }
        return String.join("; ", remarks);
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
