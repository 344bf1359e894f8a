package dev.pgduel.cli;

import dev.pgduel.cli.options.SourceOptions;
import dev.pgduel.report.Analysis;
import dev.pgduel.results.store.StoredRun;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code pgduel report}. */
@Command(
        name = "report",
        description =
                "Reports a stored run, a JMH run beside an HTTP run, or the result files of JMH, JMeter or pgbench, or a plain table.",
        footer = "%nExample: pgduel report results.jtl --out report")
final class ReportCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "PATH",
            arity = "1..*",
            description = "A run's folder, or result files of one kind, plain or gzipped.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "LABEL",
            description = "The contender to compare the others with. Default: the first.")
    private @Nullable String baseline;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "Write report.html, report.md, the charts, results.csv and summary.json here. A run's own are remade without it.")
    private @Nullable Path out;

    @Mixin
    private final SourceOptions options = new SourceOptions();

    @Override
    public Integer call() {
        Analysis analysis = options.sources(baseline).read(paths);
        Path first = paths.get(0);
        // Another baseline is another view of a run, and must not replace the run's own report.
        Path folder = out != null
                ? out
                : paths.size() == 1 && baseline == null && StoredRun.isRun(first) && Files.isWritable(first)
                        ? first
                        : null;
        if (folder != null) {
            analysis.store(folder, paths);
        }
        options.format.print(analysis, NextSteps.of(analysis, paths.size() == 1 ? first : null, folder));
        return ExitStatus.DONE;
    }
}
