package dev.pgduel.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElseGet;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.faults.FaultReport;
import dev.pgduel.report.render.Html;
import dev.pgduel.report.render.JmhJson;
import dev.pgduel.report.render.Markdown;
import dev.pgduel.report.render.PlainText;
import dev.pgduel.report.render.Svg;
import dev.pgduel.report.rounds.RunReport;
import dev.pgduel.report.sustained.SustainedReport;
import dev.pgduel.results.csv.FaultsCsv;
import dev.pgduel.results.csv.ResultsCsv;
import dev.pgduel.results.csv.WindowsCsv;
import dev.pgduel.results.store.CureTest;
import dev.pgduel.results.store.FaultTrial;
import dev.pgduel.results.store.FlameSlice;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.SustainedRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.summary.FaultResult;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.summary.Result;
import dev.pgduel.results.summary.RunSummary;
import dev.pgduel.results.summary.Summary;
import dev.pgduel.results.summary.SustainedResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A result with its report, ready to be printed or stored.
 *
 * @param extraFiles further derived files, by name
 * @param gate where limits were set
 */
public record Analysis(
        Result result,
        Report report,
        Map<String, String> extraFiles,
        @Nullable GateResult gate) {
    public Analysis(Result result, Report report, Map<String, String> extraFiles) {
        this(result, report, extraFiles, null);
    }
    /** The content of {@code summary.json}. */
    record WithAnswer(
            @JsonUnwrapped Result result, @Nullable GateResult gate, List<String> answer) {}

    /** The formats in which a report can be printed. */
    public enum Format {
        TEXT,
        MARKDOWN,
        JSON,
        CSV
    }

    public static Analysis of(StoredRun run, @Nullable String baseline) {
        Summary summary = RunSummary.of(run, baseline);
        Map<String, String> extra = run.manifest().command() == RunKind.JMH
                ? Map.of("jmh-result.json", JmhJson.of(run.manifest(), summary))
                : Map.of();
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
            FaultResult summary = FaultResult.of(
                    stored.manifest(), trials, CureTest.read(folder).orElse(null));
            return new Analysis(
                    summary, FaultReport.of(stored, summary, trials), Map.of(ResultsCsv.FILE, FaultsCsv.of(trials)));
        }
        SustainedRun run = SustainedRun.read(folder, stored);
        SustainedResult summary = SustainedResult.of(run);
        return new Analysis(
                summary,
                SustainedReport.of(run, summary, FlameSlice.in(folder)),
                Map.of(ResultsCsv.FILE, WindowsCsv.of(run)));
    }

    /** The result as contenders that are compared. It refuses a run of faults or of sustained writes, which compares none. */
    public Summary summary() {
        if (result instanceof Summary compared) {
            return compared;
        }
        throw new UnusableFileException("A run of pgduel " + result.source()
                + " has no rounds to compare. Read it by itself, with pgduel report.");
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
        return requireNonNullElseGet(extraFiles.get(ResultsCsv.FILE), () -> ResultsCsv.of(summary()));
    }

    private String json() {
        return Json.pretty(new WithAnswer(result, gate, report.answer()));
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
