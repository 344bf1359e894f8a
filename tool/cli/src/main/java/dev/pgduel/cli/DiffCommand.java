package dev.pgduel.cli;

import dev.pgduel.cli.options.GateOption;
import dev.pgduel.cli.options.SourceOptions;
import dev.pgduel.report.diff.Diff;
import dev.pgduel.report.read.Sources;
import dev.pgduel.results.gate.Limits;
import dev.pgduel.results.gate.Side;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.text.Printable;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code pgduel diff}. */
@Command(
        name = "diff",
        description =
                "Compares new results with old ones, for each contender and thread count. It exits 2 if it cannot judge one, and says why.",
        footer = "%nExample: pgduel diff main.json branch.json --gate 5%%")
final class DiffCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "OLD NEW",
            arity = "2",
            hideParamSyntax = true,
            description = "Each is a run, a result file, or a folder of result files.")
    private List<Path> paths = new ArrayList<>();

    @Mixin
    private final GateOption gate = new GateOption();

    @Mixin
    private final SourceOptions options = new SourceOptions();

    @Spec
    private CommandSpec spec;

    @Override
    public Integer call() {
        Sources sources = options.sources(null);
        Limits limits = gate.gate();
        Side old = Diff.read(paths.get(0), sources);
        Side fresh = Diff.read(paths.get(1), sources);
        Diff diff = limits != null ? Diff.gated(old, fresh, limits) : Diff.of(old, fresh);
        options.format.print(diff.analysis(), List.of());
        if (diff.outcome() == GateResult.Outcome.UNDECIDED) {
            diff.obstacles().forEach(why -> spec.commandLine().getErr().println(Printable.oneLine(why)));
        }
        return ExitStatus.of(diff.outcome());
    }
}
