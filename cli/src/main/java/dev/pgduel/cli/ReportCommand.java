package dev.pgduel.cli;

import dev.pgduel.analysis.Analysis;
import java.util.ArrayList;
import java.util.concurrent.Callable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import java.nio.file.Path;
import dev.pgduel.analysis.run.StoredRun;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code pgduel report}. */
@Command(name = "report", description = "Prints a stored run again, and remakes its report files.", footer = "%nExample: pgduel report results/jmh/<run id>")
final class ReportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "PATH", arity = "1", description = "A run's folder.")
    private List<Path> paths = new ArrayList<>();

    @Option(names = "--baseline", paramLabel = "LABEL", description = "The contender to compare the others with.")
    private @Nullable String baseline;

    @Option(names = "--out", paramLabel = "DIR", description = "Where to write report.html, report.md, results.csv and summary.json. Default: a run's own folder.")
    private @Nullable Path out;

    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), markdown, json or csv.")
    private Analysis.Format format = Analysis.Format.TEXT;

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        Analysis analysis = Analysis.of(StoredRun.read(paths.get(0)), baseline);
        analysis.store(out != null ? out : paths.get(0));
        spec.commandLine().getOut().append(analysis.print(format)).flush();
        return ExitStatus.DONE;
    }
}
