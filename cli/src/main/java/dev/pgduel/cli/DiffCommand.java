package dev.pgduel.cli;

import dev.pgduel.analysis.diff.Diff;
import dev.pgduel.analysis.read.Sources;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.cli.options.Converters;
import dev.pgduel.cli.options.SourceOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code pgduel diff}. */
@Command(
        name = "diff",
        description =
                "Compares new results with old ones, cell by cell. It exits 2 if there are too few samples to judge.",
        footer = "%nExample: pgduel diff main.json branch.json --fail-over 5%%")
final class DiffCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "OLD NEW",
            arity = "2",
            hideParamSyntax = true,
            description = "Each is a run, a result file, or a folder of result files.")
    private List<Path> paths = new ArrayList<>();

    @Option(
            names = "--fail-over",
            paramLabel = "PERCENT",
            description = "Exit 1 if a cell is surely slower by more than this.")
    private Converters.@Nullable Percent failOver;

    @Mixin
    private final SourceOptions options = new SourceOptions();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        Sources sources = options.sources(null);
        Diff diff = Diff.of(
                Diff.Side.read(paths.get(0), sources),
                Diff.Side.read(paths.get(1), sources),
                failOver == null ? null : failOver.share());
        options.format.print(diff.analysis(), List.of());
        return switch (diff.outcome()) {
            case PASSED -> ExitStatus.DONE;
            case FAILED -> ExitStatus.GATE_FAILED;
            case TOO_FEW_SAMPLES -> {
                spec.commandLine()
                        .getErr()
                        .println("There are too few samples to judge. Each side needs " + Verdict.LEAST_SAMPLES
                                + " rounds, forks or rows.");
                yield ExitStatus.BAD_INPUT;
            }
        };
    }
}
