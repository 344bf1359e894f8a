package dev.pgduel.cli;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.cli.options.DriverOptions;
import dev.pgduel.cli.options.MeasuringOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.ScenarioFile;
import dev.pgduel.cli.options.ScenarioOptions;
import dev.pgduel.cli.options.Subject;
import dev.pgduel.cli.options.WatchedServerOptions;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.summary.LoadKind;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.jmh.JmhLoadGenerator;
import dev.pgduel.runner.rounds.Clock;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.rounds.Resumption;
import dev.pgduel.runner.rounds.RunOfRounds;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.StopRule;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The base of the commands that play rounds. */
abstract class RunCommand extends StoringCommand {
    private static final Set<String> BESIDE_RESUME = Set.of(
            "--resume",
            "--rounds",
            "--precision",
            "--max-rounds",
            "--format",
            "--details",
            "--gate",
            "--max-time",
            "--jvm-arg",
            "--setup",
            "--teardown");

    @Option(names = "--resume", paramLabel = "RUN", description = "Continue a stored run, or add rounds to it.")
    private @Nullable Path resume;

    @Mixin
    private final ScenarioOptions options = new ScenarioOptions();

    @Mixin
    private final MeasuringOptions measuring = new MeasuringOptions();

    @Mixin
    private final WatchedServerOptions server = new WatchedServerOptions();

    /** What this command chooses where the user does not. */
    abstract Scenario.Defaults defaults();

    @Override
    Map<String, String> defaultsInHelp() {
        Scenario.Defaults usual = defaults();
        return Map.of(
                "--threads",
                Numbers.list(usual.threads()) + ", or with --rate "
                        + Numbers.list(LoadKind.of(true, null).usualThreads(usual.threads())),
                "--pool",
                Integer.toString(Options.EQUAL_POOL),
                "--delay",
                "0",
                "--rounds",
                orAtRate(Integer.toString(usual.closedLoopRounds()), Integer.toString(Verdict.LEAST_SAMPLES)),
                "--turn",
                orAtRate(
                        Durations.format(usual.timing().turn()),
                        Durations.format(usual.timingAtRate().turn())),
                "--turns",
                orAtRate(
                        Integer.toString(usual.timing().turns()),
                        Integer.toString(usual.timingAtRate().turns())),
                "--max-warmup",
                Durations.format(usual.timing().maxWarmup()),
                "--max-time",
                Durations.format(usual.gateTime()));
    }

    private static String orAtRate(String closedLoop, String atRate) {
        return closedLoop.equals(atRate) ? closedLoop : closedLoop + ", or with --rate " + atRate;
    }

    /** Returns the defaults in words, with one of them added or replaced. */
    static Map<String, String> with(Map<String, String> defaults, String option, String words) {
        Map<String, String> all = new HashMap<>(defaults);
        all.put(option, words);
        return all;
    }

    static String labels(List<ContenderSpec> contenders) {
        return Numbers.list(contenders.stream().map(ContenderSpec::label).toList());
    }

    Run.Job rounds(Subject.Source subject, RunKind kind, LoadGenerator.Opener loadGenerator, Resolution resolution) {
        Scenario scenario = options.resolve(subject, kind, defaults(), measuring, server, resolution);
        long rivals = scenario.contenders().stream()
                .filter(each -> !each.isControl() && !each.label().equals(scenario.baseline()) && !each.isCeiling())
                .count();
        if (scenario.stop() instanceof StopRule.Gate && rivals == 0) {
            throw new BadInputException(
                    "--gate holds each contender to the baseline, so it needs two contenders. Give a second one, or leave --gate out.");
        }
        if (scenario.stop() instanceof StopRule.Gate gate && !countsRequests()) {
            gate.limits().onlyForServices().ifPresent(why -> {
                throw new BadInputException(why);
            });
        }
        if (scenario.stop() instanceof StopRule.Gate && scenario.load().sizesPools()) {
            throw new BadInputException(
                    "--rate and --p99 together size the pool, which leaves nothing to gate. Give --gate with --rate and one --pool.");
        }
        return new RunOfRounds(scenario, loadGenerator, new Progress(this::say, System::nanoTime), Clock.SYSTEM);
    }

    @Override
    @Nullable
    Path resume(CommandSpec command) {
        if (resume == null) {
            return null;
        }
        CommandLine.ParseResult given = command.commandLine().getParseResult();
        given.matchedOptions().stream()
                .map(OptionSpec::longestName)
                .filter(name -> !BESIDE_RESUME.contains(name) && !holdsSecrets(name))
                .findFirst()
                .ifPresent(name -> {
                    throw new BadInputException("A resumed run keeps its options and its folder. Leave out " + name
                            + ", or repeat the run with --scenario.");
                });
        Manifest stored = StoredRun.read(resume).manifest();
        Resumption.checkKind(stored, RunKind.valueOf(command.name().toUpperCase(Locale.ROOT)));
        ScenarioFile.load(resume.resolve(StoredRun.SCENARIO), command, Set.of());
        measuring.continueAfter(stored.progress().rounds(), given.hasMatchedOption("--rounds"));
        return resume;
    }

    /** Whether its runs begin with a census of their requests. */
    boolean countsRequests() {
        return false;
    }

    /** Whether an option is stored without its secrets, so that a resumed run may be given it again. */
    boolean holdsSecrets(String option) {
        return false;
    }

    /** {@code pgduel jmh}. */
    @Command(
            name = "jmh",
            description = "Compares the drivers alone, each in its own JMH fork.",
            footer = "%nExample: pgduel jmh --contender pgjdbc --contender vertx --threads 10,50 --rounds 5")
    static final class Jmh extends RunCommand {
        @Mixin
        private final DriverOptions drivers = new DriverOptions();

        @Override
        Run.Job resolve(Resolution resolution) {
            return rounds(
                    drivers.subject(JmhLoadGenerator.usualContenders()),
                    RunKind.JMH,
                    JmhLoadGenerator::new,
                    resolution);
        }

        @Override
        Scenario.Defaults defaults() {
            return JmhLoadGenerator.defaults();
        }

        @Override
        Map<String, String> defaultsInHelp() {
            return with(super.defaultsInHelp(), "--contender", labels(JmhLoadGenerator.usualContenders()));
        }
    }
}
