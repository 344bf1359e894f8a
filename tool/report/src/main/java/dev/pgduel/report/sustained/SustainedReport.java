package dev.pgduel.report.sustained;

import static dev.pgduel.report.document.Table.Column.figure;
import static dev.pgduel.report.document.Table.Column.number;
import static dev.pgduel.report.document.Table.Column.text;
import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Chart;
import dev.pgduel.report.document.Conclusion;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.report.facts.RunFacts;
import dev.pgduel.results.diagnosis.Diagnosis;
import dev.pgduel.results.diagnosis.Stretch;
import dev.pgduel.results.store.FlameSlice;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Probe;
import dev.pgduel.results.store.Reading;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.summary.SustainedResult;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The report of a sustained run. */
public final class SustainedReport {
    private static final int MOST_NAMES = 8;
    private static final List<Map.Entry<String, List<Probe>>> STRIPS = List.of(
            Map.entry(
                    "Where the server's time went",
                    List.of(Probe.SERVER_IDLE, Probe.SERVER_RUNNING, Probe.SERVER_ON_DISK, Probe.SERVER_BLOCKED)),
            Map.entry("GC pauses and checkpoints", List.of(Probe.GC_PAUSES, Probe.CHECKPOINTING)),
            Map.entry("CPU", List.of(Probe.CLIENT_CPU, Probe.SERVER_CPU, Probe.OTHER_CPU, Probe.PROBES_CPU)),
            Map.entry("Write latency", List.of(Probe.WRITE_LATENCY)),
            Map.entry("Disk queue", List.of(Probe.QUEUE)),
            Map.entry("Writes", List.of(Probe.WAL, Probe.WRITTEN)),
            Map.entry("Iowait and steal", List.of(Probe.IOWAIT, Probe.STEAL)),
            Map.entry("Memory", List.of(Probe.HEAP, Probe.DIRTY)),
            Map.entry("Data", List.of(Probe.DATA)),
            Map.entry("Autovacuum", List.of(Probe.AUTOVACUUM)),
            Map.entry("Temperature", List.of(Probe.TEMPERATURE)));

    private SustainedReport() {}

    public static Report of(SustainedRun run, SustainedResult summary, List<FlameSlice> slices) {
        Diagnosis diagnosis = summary.diagnosis();
        DiagnosisSentences sentences = new DiagnosisSentences(diagnosis, run.noun());
        List<Traces> traces =
                run.legs().stream().map(leg -> new Traces(run, leg, diagnosis)).toList();
        List<Report.Section> sections = new ArrayList<>();
        sections.add(
                new Report.Section("The next experiment", "", true, List.of(new Block.Code(sentences.experiments()))));
        sections.add(new Report.Section(
                run.legs().size() > 1 ? "The loads, in the order that they ran" : "The rate",
                "",
                true,
                List.of(
                        new Chart(
                                "rate",
                                "Rate over time",
                                Chart.Kind.LINE,
                                Chart.Axis.linear("seconds since the first load began"),
                                Chart.Axis.linear(run.noun() + "s a second"),
                                traces.stream().map(Traces::rate).toList()),
                        legs(diagnosis, run.noun()))));
        for (int i = 0; i < traces.size(); i++) {
            sections.addAll(ofLeg(run, run.legs().get(i), traces.get(i), diagnosis, slices));
        }
        sections.add(new Report.Section(
                "Every probe",
                "Means over each load. The machine and the disk are the server's. Read through an exporter, the server's CPU is that of its whole machine.",
                false,
                List.of(probes(diagnosis))));
        sections.addAll(RunFacts.sections(run.stored()));
        Manifest manifest = run.stored().manifest();
        return new Report(
                "pgduel " + manifest.command() + ": does it slow down, and why?",
                manifest.workload() + (manifest.server() == null ? "" : "; " + RunFacts.server(manifest.server()))
                        + "; " + Numbers.count(manifest.machine().cores(), "core"),
                Conclusion.of(
                        run.legs().isEmpty()
                                ? List.of("The run ended before its first load began.")
                                : Stream.concat(
                                                sentences.answer().stream(),
                                                DurabilityPairs.of(manifest, diagnosis).stream())
                                        .toList()),
                sentences.findings(),
                summary.warnings(),
                sections);
    }

    private static List<Report.Section> ofLeg(
            SustainedRun run, Leg leg, Traces traces, Diagnosis diagnosis, List<FlameSlice> slices) {
        String of = run.legs().size() > 1 ? leg.number() + ". " + leg.label() + ": " : "";
        List<Block> linedUp = new ArrayList<>(List.of(traces.timePerRow()));
        STRIPS.forEach(strip -> linedUp.add(traces.strip(strip.getKey(), strip.getValue())));
        List<Probe> unavailable = diagnosis.legs().get(run.legs().indexOf(leg)).unavailable();
        BeforeAndAfter ends = BeforeAndAfter.of(leg, traces.curve(), diagnosis.slowdownsOf(leg));
        Stretch whole = new Stretch(traces.curve(), run.readingsOf(leg));
        return List.of(
                new Report.Section(of + "pgbench's jobs", "", false, List.of(traces.jobs())),
                new Report.Section(of + "Latency", "", true, ends.latencies(run.windowsOf(leg))),
                new Report.Section(
                        of + "Time per " + run.noun() + ", and the probes",
                        "A dashed line marks where a change began."
                                + (unavailable.isEmpty()
                                        ? ""
                                        : " Unavailable: "
                                                + unavailable.stream()
                                                        .map(Probe::title)
                                                        .collect(joining("; ")) + "."),
                        false,
                        linedUp),
                new Report.Section(
                        of + "The server's time",
                        "From samples of its backends.",
                        false,
                        List.of(
                                shares("wait event", whole.means(Reading::waits)),
                                shares("statement", whole.means(Reading::statements)))),
                new Report.Section(
                        of + "Flame graphs",
                        "The JVM's CPU time, with callers above what they call. The page draws them.",
                        false,
                        ends.flames(slices)));
    }

    private static Table legs(Diagnosis diagnosis, String noun) {
        return Table.of(
                diagnosis.legs(),
                List.of(
                        text("load", leg -> leg.order() + ". " + leg.contender()),
                        number(noun + "s", Diagnosis.LegFigures::rows),
                        number("windows", Diagnosis.LegFigures::windows),
                        number("seconds", Diagnosis.LegFigures::seconds),
                        number("a second", Diagnosis.LegFigures::perSecond),
                        number("first fifth", Diagnosis.LegFigures::firstFifthPerSecond),
                        number("last fifth", Diagnosis.LegFigures::lastFifthPerSecond),
                        number("errors", Diagnosis.LegFigures::errors)));
    }

    private static Table probes(Diagnosis diagnosis) {
        List<Table.Column<Probe>> columns =
                new ArrayList<>(List.of(text("probe", Probe::title), text("unit", Probe::unit)));
        diagnosis
                .legs()
                .forEach(leg -> columns.add(figure(
                        leg.contender(),
                        probe -> Optional.ofNullable(leg.probes().get(probe))
                                .map(mean -> Numbers.plain(Math.rint(mean * 1_000) / 1_000))
                                .orElse("unavailable"))));
        return Table.of(List.of(Probe.values()), columns);
    }

    private static Table shares(String heading, Map<String, Double> shares) {
        return Table.of(
                new TreeMap<>(shares)
                        .entrySet().stream()
                                .sorted(Map.Entry.<String, Double>comparingByValue()
                                        .reversed())
                                .limit(MOST_NAMES)
                                .toList(),
                List.of(
                        text(heading, Map.Entry::getKey),
                        figure("of the time", each -> Numbers.percent(each.getValue()))));
    }
}
