package dev.pgduel.cli.options;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.render.PlainText;
import dev.pgduel.results.text.Printable;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options that say how a result is printed. */
public final class FormatOption {
    @Option(names = "--format", paramLabel = "FORMAT", description = "text (default), markdown, json or csv.")
    private Analysis.Format format = Analysis.Format.TEXT;

    @Option(names = "--details", description = "Print every table before the answer, with each contender's messages.")
    private boolean details;

    @Spec(Spec.Target.MIXEE)
    private CommandSpec command;

    /** Prints a result, and then where to go from it. That is a part of the output only where it ends a short answer. */
    public void print(Analysis analysis, List<String> nextSteps) {
        boolean text = format == Analysis.Format.TEXT;
        PrintWriter out = command.commandLine().getOut();
        out.append(text && details ? PlainText.details(analysis.report()) : analysis.print(format))
                .flush();
        PrintWriter after = text && analysis.report().conclusion().ranks()
                ? out
                : command.commandLine().getErr();
        if (format == Analysis.Format.CSV) {
            // A table has no place for warnings, so they go to standard error.
            after.append(PlainText.everyWarning(analysis.report()));
        }
        nextSteps.forEach(line -> after.println(Printable.oneLine(line)));
        after.flush();
    }
}
