package dev.pgduel.cli;

import dev.pgduel.analysis.diff.Diff;
import dev.pgduel.analysis.diff.Limits;
import dev.pgduel.analysis.diff.Side;
import dev.pgduel.analysis.read.Sources;
import dev.pgduel.cli.options.SourceOptions;
import dev.pgduel.format.text.Printable;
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
                "Compares new results with old ones, cell by cell. It exits 2 if it cannot judge one, and says why.",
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
            paramLabel = "LIMITS",
            description =
                    "Exit 1 if a cell is surely worse by more than this. 5%% limits the rate and the mean latency; a list can name rate, mean, p50, p99, cpu, bytes and errors, as in rate:5%%,p99:10%%. The share of errors may rise by 0.1%% unless you say otherwise.")
    private @Nullable Limits failOver;

    @Mixin
    private final SourceOptions options = new SourceOptions();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        Sources sources = options.sources(null);
        Diff diff = Diff.of(Side.read(paths.get(0), sources), Side.read(paths.get(1), sources), failOver);
        options.format.print(diff.analysis(), List.of());
        return switch (diff.outcome()) {
            case PASSED -> ExitStatus.DONE;
            case FAILED -> ExitStatus.GATE_FAILED;
            case CANNOT_JUDGE -> {
                diff.obstacles().forEach(why -> spec.commandLine().getErr().println(Printable.oneLine(why)));
                yield ExitStatus.BAD_INPUT;
            }
        };
    }
}
