package dev.pgduel.cli;

import dev.pgduel.report.Analysis;
import dev.pgduel.runner.process.Shell;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The last lines of a report: the command that would sharpen it, and where its page is. */
final class NextSteps {
    private NextSteps() {}

    /** The run is null for results that are not one run of pgduel's, and the page where none was written. */
    static List<String> of(Analysis analysis, @Nullable Path run, @Nullable Path page) {
        List<String> lines = new ArrayList<>();
        String command = command();
        Integer rounds = analysis.report().conclusion().resumeRounds();
        if (run != null && rounds != null) {
            lines.add("To settle what is open: " + command + " "
                    + analysis.result().source() + " --resume " + Shell.quoted(run.toString()) + " --rounds "
                    + rounds);
        }
        if (run != null
                && analysis.report().conclusion().ranks()
                && analysis.result().source().equals("http")) {
            lines.add("To see how much of each driver's lead survives HTTP: " + command + " report JMH_RUN "
                    + Shell.quoted(run.toString()));
        }
        lines.add(
                page == null
                        ? "For the page and the charts, add --out DIR."
                        : "Charts and every figure: " + page.resolve("report.html"));
        return lines;
    }

    /** How the user starts pgduel. */
    static String command() {
        return System.getenv().getOrDefault("PGDUEL_COMMAND", "pgduel");
    }
}
