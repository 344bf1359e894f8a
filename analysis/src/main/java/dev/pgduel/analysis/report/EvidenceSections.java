package dev.pgduel.analysis.report;

import static dev.pgduel.analysis.report.Table.Column.figure;
import static dev.pgduel.analysis.report.Table.Column.number;
import static dev.pgduel.analysis.report.Table.Column.text;
import static java.util.stream.Collectors.groupingBy;

import dev.pgduel.analysis.stats.Interval;
import dev.pgduel.analysis.summary.Causes;
import dev.pgduel.analysis.summary.Limit;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.format.Evidence;
import dev.pgduel.format.Point;
import dev.pgduel.format.Warning;
import dev.pgduel.format.text.Numbers;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The sections that explain a run's result. */
final class EvidenceSections {
    private EvidenceSections() {}

    static List<Report.Section> of(Summary summary, Causes causes) {
        Evidence why = causes.why();
        List<Table.Column<Limit>> limits = new Tables(summary).place(Limit::contender, Limit::point);
        limits.addAll(List.of(text("limit", Limit::layer), text("evidence", Limit::evidence)));
        Map<Point, Interval> references = new TreeMap<>(Point.ORDER);
        why.references().stream()
                .collect(groupingBy(Evidence.Reference::point))
                .forEach((point, rounds) -> references.put(
                        point,
                        Interval.ofSamples(rounds.stream()
                                .mapToDouble(Evidence.Reference::perSecond)
                                .toArray())));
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
                                        why.explanations(),
                                        List.of(
                                                text("contender", Evidence.Explanation::contender),
                                                text(
                                                        "messages (> to the server, < back)",
                                                        Evidence.Explanation::messages))))),
                new Report.Section(
                        "pgbench, for reference",
                        "The same query with no JVM and no pool, once after each round.",
                        !summary.has(Warning.Kind.SMOKE_TEST),
                        List.of(Table.of(
                                List.copyOf(references.entrySet()),
                                List.of(
                                        text(
                                                "with",
                                                each -> each.getKey()
                                                        .conditions()
                                                        .replaceFirst("a pool of (\\d+)", "$1 connections")),
                                        number(
                                                "calls/s",
                                                each -> each.getValue().estimate()),
                                        figure(
                                                "95% interval",
                                                each -> each.getValue().range(Numbers::plain)))))),
                new Report.Section(
                        "The delay that was really added",
                        "Medians. The hold leaves out the proxy's own hop.",
                        true,
                        List.of(Table.of(
                                why.delays(),
                                List.of(
                                        figure("asked", delay -> Numbers.micros((double) delay.askedMicros())),
                                        figure(
                                                "added to a lone query",
                                                delay -> Numbers.micros((double) delay.measuredMicros())),
                                        figure(
                                                "held under load",
                                                delay -> Numbers.micros((double) delay.heldMicros())))))),
                new Report.Section(
                        "Flame graphs",
                        "These files are in the run's folder. They come from turns that were not counted.",
                        false,
                        List.of(new Block.Code(String.join("\n", why.flames())))));
    }

    /** What {@code pgduel explain} concludes. */
    static List<String> sentences(Evidence why) {
        return why.explanations().stream()
                .map(each -> each.contender() + " makes " + Numbers.count(Math.round(each.roundTrips()), "round trip")
                        + " for a call, "
                        + (each.parses() < 0.5
                                ? "reuses its prepared statements"
                                : "has its statements parsed again every time")
                        + ", and keeps "
                        + Numbers.count(each.backends(), "backend") + " working"
                        + (each.pipelineDepth() > 1
                                ? ", with up to " + each.pipelineDepth() + " requests in flight on one."
                                : "."))
                .toList();
    }
}
