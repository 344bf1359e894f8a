package dev.pgduel.cli;

import dev.pgduel.cli.options.FormatOption;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ScenarioFile;
import dev.pgduel.report.Analysis;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.summary.GateResult;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.Abort;
import dev.pgduel.runner.run.Run;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The base of the commands that measure. Each takes a scenario, and writes a stored run and its report. */
abstract class StoringCommand implements Callable<Integer> {

    @Option(
            names = "--scenario",
            paramLabel = "FILE",
            description =
                    "A YAML file of these options, or a folder with a scenario.yaml. Options given here override it.")
    private @Nullable Path scenarioFile;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "The run's own folder. Default: results/<scenario>/<run id>.")
    private @Nullable Path out;

    @Mixin
    private final FormatOption format = new FormatOption();

    @Spec
    private CommandSpec spec;

    /** Checks the options once the scenario file has been read, and makes the job that they ask for. */
    abstract Run.Job resolve(Resolution resolution);

    /** The default of each option that this command shares with others, in words for its help. */
    Map<String, String> defaultsInHelp() {
        return Map.of();
    }

    /** The options that a scenario file may have although this command does not take them. */
    Set<String> optionsPassedOver() {
        return Set.of();
    }

    /** Reads the options of a stored run that is to get more rounds, and returns its folder. */
    @Nullable
    Path resume(CommandSpec command) {
        return null;
    }

    @Override
    public Integer call() throws IOException {
        PrintWriter err = spec.commandLine().getErr();
        if (scenarioFile != null) {
            ScenarioFile.load(
                    Files.isDirectory(scenarioFile) ? scenarioFile.resolve(StoredRun.SCENARIO) : scenarioFile,
                    spec,
                    optionsPassedOver());
        }
        Path resumed = resume(spec);
        Resolution resolution = new Resolution(spec);
        Run.Job job = resolve(resolution);
        List<Warning> warnings = resolution.warnings();
        Path place = resumed != null ? resumed : out != null ? out : newFolder();
        String resolved = resolution.yaml(place);
        if (scenarioFile != null) {
            err.print("Scenario, with your options over it:\n"
                    + shortened(resolved).indent(2));
        }
        warnings.forEach(warning -> err.println("Warning: " + Printable.oneLine(warning.message())));

        try (Abort abort = new Abort()) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> {
                if (abort.interrupt()) {
                    Runtime.getRuntime().halt(ExitStatus.RUN_FAILED);
                }
            }));
            RunFolder folder = resumed != null ? RunFolder.resume(resumed) : RunFolder.claim(place, resolved);
            Optional<String> failure = Run.play(job, folder, abort, this::say, warnings);
            int status = failure.isEmpty() ? ExitStatus.DONE : ExitStatus.RUN_FAILED;
            if (StoredRun.isRun(folder.path())) {
                if (resumed != null) {
                    folder.replaceText(StoredRun.SCENARIO, resolved);
                }
                Analysis analysis = Analysis.of(folder.path(), null);
                GateResult gate = analysis.gate();
                status = failure.isEmpty() && gate != null ? ExitStatus.of(gate.outcome()) : status;
                analysis.store(folder.path(), List.of());
                if (failure.isEmpty()) {
                    format.print(analysis, NextSteps.of(analysis, folder.path(), folder.path()));
                } else {
                    err.println("What was measured is stored in " + folder.path() + ". Print it with pgduel report"
                            + (!analysis.report().conclusion().ranks() || !(this instanceof RunCommand)
                                    ? "."
                                    : ", or go on with --resume."));
                }
            }
            failure.ifPresent(cause -> err.println("The run failed. " + Failures.printable(cause)));
            return status;
        }
    }

    /** Leaves out a value that would not fit on a line of the screen, such as an imported scenario's variables. */
    private static String shortened(String yaml) {
        return yaml.replaceAll(
                "(?m)^([\\w-]+): \\[.{100,}$", "$1: a long list, which the run's " + StoredRun.SCENARIO + " has");
    }

    private Path newFolder() {
        String file = scenarioFile == null ? StoredRun.SCENARIO : String.valueOf(scenarioFile.getFileName());
        String name = file.equals(StoredRun.SCENARIO) ? spec.name() : file.replaceFirst("(?<=.)\\.ya?ml$", "");
        String time = DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT)
                .withZone(ZoneOffset.UTC)
                .format(Instant.now());
        return Path.of(
                "results", name, time + "-" + UUID.randomUUID().toString().substring(0, 6));
    }

    void say(String line) {
        spec.commandLine().getErr().println(Printable.oneLine(line));
    }
}
