package dev.pgduel.runner.run;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Settings;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.CoreSplit;
import dev.pgduel.testbed.probe.MachineProbe;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the first manifest of a run, with its machine, its JVM and its server. */
public final class Manifests {
    private static final Manifest.Progress BEGUN = new Manifest.Progress(
            false, 0, 0, null, List.of(), List.of(), List.of(), Evidence.NOTHING, null, Map.of(), null, null);

    private Manifests() {}

    public static Manifest ofRounds(Scenario scenario, Manifest.@Nullable Server server) {
        Long target =
                scenario.load().target().map(TimeUnit.MICROSECONDS::convert).orElse(null);
        return new Manifest(
                Manifest.FORMAT,
                Distribution.version(),
                scenario.kind(),
                now(),
                scenario.seed(),
                scenario.quick() && scenario.kind() != RunKind.EXPLAIN,
                scenario.load().sizesPools() ? null : target,
                scenario.load().sizesPools() ? target : null,
                scenario.workload().describe(),
                scenario.workload().name(),
                scenario.settings().toString(),
                scenario.baseline(),
                machine(scenario.split()),
                jvm(scenario.jdk(), sharedArguments(scenario)),
                server,
                scenario.inputs(),
                BEGUN);
    }

    /** The arguments that every measured JVM has. Each contender's entry has its own. */
    private static List<String> sharedArguments(Scenario scenario) {
        List<List<String>> each = scenario.contenders().stream()
                .map(contender -> contender.jvmArguments(
                        scenario.jvmArguments(scenario.placements().get(0))))
                .toList();
        return each.get(0).stream()
                .filter(argument -> each.stream().allMatch(own -> own.contains(argument)))
                .map(Passwords::hideInArgument)
                .toList();
    }

    /** For a sustained run or a run of faults, which has no baseline. Where no JVM is measured, pgduel's own is recorded. */
    public static Manifest ofLegs(
            RunKind command,
            long seed,
            String workload,
            Settings settings,
            @Nullable Jdk measured,
            Manifest.@Nullable Server server) {
        return new Manifest(
                Manifest.FORMAT,
                Distribution.version(),
                command,
                now(),
                seed,
                false,
                null,
                null,
                workload,
                null,
                settings.toString(),
                "",
                machine(null),
                measured == null ? jvm(Jdk.at(null), List.of()) : jvm(measured, Jdk.MEASURED_ARGUMENTS),
                server,
                null,
                BEGUN);
    }

    private static String now() {
        return Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    }

    private static Manifest.Machine machine(@Nullable CoreSplit split) {
        String os = Stream.of("os.name", "os.version", "os.arch")
                .map(key -> System.getProperty(key).split("[-+]", 2)[0])
                .collect(joining(" "));
        return new Manifest.Machine(
                os,
                MachineProbe.processor(),
                Runtime.getRuntime().availableProcessors(),
                MachineProbe.memoryBytes(),
                MachineProbe.id(),
                split == null ? null : split.client().size());
    }

    private static Manifest.Jvm jvm(Jdk jdk, List<String> arguments) {
        return new Manifest.Jvm(jdk.version(), jdk.name(), jdk.vendor(), arguments);
    }
}
