package dev.pgduel.analysis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.analysis.csv.FaultsCsv;
import dev.pgduel.analysis.csv.ResultsCsv;
import dev.pgduel.analysis.csv.WindowsCsv;
import dev.pgduel.analysis.render.Html;
import dev.pgduel.analysis.render.JmhJson;
import dev.pgduel.analysis.render.Markdown;
import dev.pgduel.analysis.render.PlainText;
import dev.pgduel.analysis.render.Svg;
import dev.pgduel.analysis.report.FaultReport;
import dev.pgduel.analysis.report.Report;
import dev.pgduel.analysis.report.RunReport;
import dev.pgduel.analysis.report.SustainedReport;
import dev.pgduel.analysis.summary.GateResult;
import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.analysis.summary.Summary;
import dev.pgduel.analysis.summary.SustainedSummary;
import dev.pgduel.format.CureTest;
import dev.pgduel.format.FaultTrial;
import dev.pgduel.format.FlameSlice;
import dev.pgduel.format.Json;
import dev.pgduel.format.RunKind;
import dev.pgduel.format.StoredRun;
import dev.pgduel.format.SustainedRun;
import dev.pgduel.format.UnusableFileException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A summary with its report, ready to be printed or stored.
 *
 * @param extraFiles further derived files, by name
 * @param gate where limits were set
 */
public record Analysis(
        Summary summary,
        Report report,
        Map<String, String> extraFiles,
        @Nullable GateResult gate) {
    public Analysis(Summary summary, Report report, Map<String, String> extraFiles) {
        this(summary, report, extraFiles, null);
    }
    /** The content of {@code summary.json}. */
    record WithAnswer(
            @JsonUnwrapped Summary summary, @Nullable GateResult gate, List<String> answer) {}

    /** What can be printed. */
    public enum Format {
        TEXT,
        MARKDOWN,
        JSON,
        CSV
    }

    public static Analysis of(StoredRun run, @Nullable String baseline) {
        Summary summary = RunSummary.of(run, baseline);
        Map<String, String> extra =
                run.manifest().command() == RunKind.JMH ? Map.of("jmh-result.json", JmhJson.of(run)) : Map.of();
        return GateReport.ofRun(run, new Analysis(summary, RunReport.of(run, summary), extra));
    }

    /** Reads a run of any command. */
    public static Analysis of(Path folder, @Nullable String baseline) {
        StoredRun stored = StoredRun.read(folder);
        if (stored.manifest().command().hasTurns()) {
            return of(stored, baseline);
        }
        if (baseline != null) {
            throw new UnusableFileException("A run of pgduel "
                    + stored.manifest().command() + " has no ratios, so it has no baseline. Leave out --baseline.");
        }
        if (stored.manifest().command() == RunKind.FAULTS) {
            List<FaultTrial> trials = FaultTrial.read(folder);
            Summary summary = Summary.ofFaults(
                    stored.manifest(), trials, CureTest.read(folder).orElse(null));
            return new Analysis(
                    summary, FaultReport.of(stored, summary, trials), Map.of(ResultsCsv.FILE, FaultsCsv.of(trials)));
        }
        SustainedRun run = SustainedRun.read(folder, stored);
        Summary summary = SustainedSummary.of(run);
        return new Analysis(
                summary,
                SustainedReport.of(run, summary, FlameSlice.in(folder)),
                Map.of(ResultsCsv.FILE, WindowsCsv.of(run)));
    }

    public String print(Format format) {
        return switch (format) {
            case TEXT -> PlainText.of(report);
            case MARKDOWN -> Markdown.of(report, false);
            case JSON -> json();
            case CSV -> csv();
        };
    }

    private String csv() {
        return requireNonNullElseGet(extraFiles.get(ResultsCsv.FILE), () -> ResultsCsv.of(summary));
    }

    private String json() {
        return Json.pretty(new WithAnswer(summary, gate, report.answer()));
    }

    /** Writes every derived file into a folder, but never over one of the files that they came from. */
    public void store(Path folder, List<Path> sources) {
        Report drawn = Svg.canDraw() ? report : report.withoutCharts();
        Map<String, String> files = new LinkedHashMap<>(extraFiles);
        files.put("summary.json", json());
        files.put(ResultsCsv.FILE, csv());
        files.put("report.md", Markdown.of(drawn, true));
        drawn.charts().forEach(chart -> files.put(chart.name() + ".svg", Svg.of(chart, Svg.Size.WIDE)));
        files.put("report.html", Html.of(drawn));
        try {
            Files.createDirectories(folder);
            for (Path source : sources) {
                for (String name : files.keySet()) {
                    if (Files.exists(folder.resolve(name)) && Files.isSameFile(source, folder.resolve(name))) {
                        throw new UnusableFileException(
                                "The report's " + name + " would replace " + source + ". Give --out another folder.");
                    }
                }
            }
            for (Map.Entry<String, String> file : files.entrySet()) {
                Files.write(folder.resolve(file.getKey()), file.getValue().getBytes(UTF_8));
            }
        } catch (IOException e) {
            throw UnusableFileException.of("write to", folder, e);
        }
    }
}
