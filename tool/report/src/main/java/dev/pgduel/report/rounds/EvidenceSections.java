package dev.pgduel.report.rounds;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.number;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;

import dev.pgduel.report.comparison.Tables;
import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.stats.Interval;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.Causes;
import dev.pgduel.results.summary.Ceiling;
import dev.pgduel.results.summary.Limit;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.text.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The sections that explain a run's result. */
final class EvidenceSections {
    private static final String MESSAGES = "messages (> to the server, < back)";

    private static final double WIDEST_CEILING = 0.25;

    private record ScriptRow(String contender, Evidence.ScriptTraffic script) {}

    private EvidenceSections() {}

    static List<Report.Section> of(Summary summary, Causes causes) {
        Evidence why = causes.why();
        List<ScriptRow> scripts = why.explanations().stream()
                .flatMap(seen -> Stream.ofNullable(seen.operations())
                        .flatMap(List::stream)
                        .map(script -> new ScriptRow(seen.contender(), script)))
                .toList();
        List<Table.Column<Limit>> limits = new Tables(summary).place(Limit::contender, Limit::point);
        limits.addAll(List.of(text("limit", limit -> limit.layer().toString()), text("evidence", Limit::evidence)));
        List<List<Evidence.Reference>> references = List.copyOf(why.references().stream()
                .collect(groupingBy(Evidence.Reference::point, () -> new TreeMap<>(Point.ORDER), toList()))
                .values());
        List<Table.Column<Ceiling>> ceilings = new Tables(summary).place(Ceiling::contender, Ceiling::point);
        ceilings.addAll(List.of(
                text("ceiling", each -> each.pipelined() ? "pgbench in pipeline mode" : "pgbench"),
                figure(
                        "its best rate's share",
                        each -> Numbers.roundPercent(each.share().estimate())),
                figure("95% interval", each -> each.share().range(Numbers::roundPercent))));
        return List.of(
                new Report.Section(
                        "What was the limit",
                        "Judged at the most threads, from the CPU that each part used and the time on the wire.",
                        true,
                        List.of(Table.of(causes.limits(), limits))),
                new Report.Section(
                        "On the wire, per call",
                        "Watched through a proxy, apart from any timing. Depth and backends are at the most threads.",
                        true,
                        List.of(
                                Table.of(
                                        why.explanations(),
                                        List.of(
                                                text("contender", Evidence.Explanation::contender),
                                                number("round trips", Evidence.Explanation::roundTrips),
                                                number("parses", Evidence.Explanation::parses),
                                                number("bytes sent", Evidence.Explanation::bytesSent),
                                                number("bytes received", Evidence.Explanation::bytesReceived),
                                                text("parameters", Evidence.Explanation::parameterFormat),
                                                text("results", Evidence.Explanation::resultFormat),
                                                number("pipeline depth", Evidence.Explanation::pipelineDepth),
                                                number("backends", Evidence.Explanation::backends))),
                                Table.of(
                                        scripts,
                                        List.of(
                                                text("contender", ScriptRow::contender),
                                                        text("script", row -> row.script.name()),
                                                number("round trips", row -> row.script.roundTrips()),
                                                        number("parses", row -> row.script.parses()),
                                                number("bytes sent", row -> row.script.bytesSent()),
                                                        number("bytes received", row -> row.script.bytesReceived()))))),
                new Report.Section(
                        Report.Role.DETAILS,
                        "The messages of one call",
                        "",
                        false,
                        List.of(
                                Table.of(
                                        why.explanations().stream()
                                                .filter(seen -> seen.operations() == null)
                                                .toList(),
                                        List.of(
                                                text("contender", Evidence.Explanation::contender),
                                                text(MESSAGES, Evidence.Explanation::messages))),
                                Table.of(
                                        scripts,
                                        List.of(
                                                text("contender", ScriptRow::contender),
                                                text("script", row -> row.script.name()),
                                                text(MESSAGES, row -> row.script.messages()))))),
                new Report.Section(
                        "pgbench, for reference",
                        "The same query with no JVM and no pool. It runs after each round, so a share includes the machine's drift. No share is given where a contender outran it.",
                        !summary.has(Warning.Kind.SMOKE_TEST),
                        List.of(
                                Table.of(
                                        references,
                                        List.of(
                                                text(
                                                        "with",
                                                        rounds -> connections(
                                                                rounds.get(0).point())),
                                                figure(
                                                        "calls/s",
                                                        rounds -> rate(rounds, Evidence.Reference::perSecond)),
                                                figure(
                                                        "in pipeline mode",
                                                        rounds ->
                                                                rate(rounds, Evidence.Reference::pipelinedPerSecond)))),
                                Table.of(
                                        causes.ceilings().stream()
                                                .filter(each -> isNarrow(each.share())
                                                        && each.share().within(0, 1))
                                                .toList(),
                                        ceilings))),
                new Report.Section(
                        "The delay that was really added",
                        "Medians. The hold leaves out the proxy's own hop.",
                        true,
                        List.of(Table.of(
                                why.delays(),
                                List.of(
                                        number("round", Evidence.Delay::round),
                                        figure("asked", delay -> Numbers.micros((double) delay.askedMicros())),
                                        figure(
                                                "added to a lone query",
                                                delay -> Numbers.micros((double) delay.measuredMicros())),
                                        figure(
                                                "held under load",
                                                delay -> Numbers.micros((double) delay.heldMicros())))))),
                new Report.Section(
                        "Flame graphs",
                        "These files are in the run's folder. They were recorded apart from the measurements.",
                        false,
                        List.of(new Block.Code(String.join("\n", why.flames())))));
    }

    /** Returns the conclusion of {@code pgduel explain}. */
    static List<String> sentences(Evidence why) {
        return why.explanations().stream().map(EvidenceSections::sentence).toList();
    }

    /** Names the round trips of each contender, if they differ. */
    static Optional<String> roundTrips(Evidence why) {
        Map<String, List<String>> byCount = why.explanations().stream()
                .filter(each -> each.roundTrips() != null)
                .collect(groupingBy(
                        each -> Numbers.meanCount(requireNonNull(each.roundTrips()), "round trip"),
                        LinkedHashMap::new,
                        mapping(Evidence.Explanation::contender, toList())));
        return byCount.size() < 2
                ? Optional.empty()
                : Optional.of(byCount.entrySet().stream()
                        .map(each -> each.getKey() + " with " + Numbers.list(each.getValue()))
                        .collect(joining("; ", "A call takes ", ".")));
    }

    private static String sentence(Evidence.Explanation seen) {
        if (seen.roundTrips() == null || seen.parses() == null) {
            return "The traffic of " + seen.contender()
                    + " is unknown, because an option of its own encrypts it. Ask for TLS in --db instead.";
        }
        return seen.contender() + " makes " + Numbers.meanCount(seen.roundTrips(), "round trip")
                + " for a call, "
                + (seen.parsesAgain() ? "has its statements parsed again every time" : "reuses its prepared statements")
                + (seen.backends() == null
                        ? ", and was not watched under load, because the calls write"
                        : ", and keeps " + Numbers.count(seen.backends(), "backend") + " working")
                + (requireNonNullElse(seen.pipelineDepth(), 0) > 1
                        ? ", with up to " + seen.pipelineDepth() + " requests in flight on one."
                        : ".");
    }

    /** pgbench has no pool, so the conditions name its connections. */
    private static String connections(Point point) {
        return Numbers.list(Stream.concat(
                        Stream.ofNullable(point.pool()).map(pool -> pool + " connections"),
                        point.withPool(null).eachCondition().stream())
                .toList());
    }

    private static String rate(List<Evidence.Reference> rounds, Table.NumberOf<Evidence.Reference> figure) {
        double[] rates = rounds.stream()
                .map(figure::of)
                .filter(Objects::nonNull)
                .mapToDouble(Number::doubleValue)
                .toArray();
        Interval rate = Interval.ofSamples(rates);
        return rates.length == 0
                ? "-"
                : (rate.low() != null && !isNarrow(rate))
                        ? "too noisy to tell"
                        : Numbers.plain(rate.estimate())
                                + (rate.low() == null ? "" : " (" + rate.range(Numbers::plain) + ")");
    }

    /** A wider interval says nothing about how near the ceiling is. */
    private static boolean isNarrow(Interval interval) {
        return interval.high() != null && interval.margin() <= WIDEST_CEILING;
    }
}
