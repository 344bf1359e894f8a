package dev.pgduel.cli.options;

import dev.pgduel.analysis.Analysis;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The option that says how a result is printed. */
public final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), markdown, json or csv.")
    private Analysis.Format format = Analysis.Format.TEXT;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    public void print(Analysis analysis) {
        command.commandLine().getOut().append(analysis.print(format)).flush();
    }
}
