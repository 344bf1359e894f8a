package dev.pgduel.analysis.report;

import static dev.pgduel.analysis.report.Table.Column.text;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pgduel.analysis.Numbers;
import dev.pgduel.analysis.run.Manifest;
import dev.pgduel.analysis.run.StoredRun;
import dev.pgduel.analysis.stats.Verdict;
import dev.pgduel.analysis.summary.Latency;
import dev.pgduel.analysis.summary.Summary;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The report of one of pgduel's own runs. */
public final class RunReport {
    private RunReport() {}

    public static Report of(StoredRun run, Summary summary) {
        Manifest manifest = run.manifest();
        Sentences sentences = new Sentences(summary);
        Charts charts = new Charts(summary);
        List<Manifest.Life> lives = manifest.progress().jvms();
        List<Report.Section> sections = new ArrayList<>(SummarySections.of(
                summary,
                manifest.quick()
                        ? "The JVMs were not warmed: this chart only shows that the run worked."
                        : "Each dot is one round, the line is their mean, and the band is its 95% interval, which includes the machine's drift. Ratios are"
                                + " taken within a round, so they are surer than overlapping bands suggest.",
                (atFixedRates(run)
                                ? "The load was a fixed rate, and latency counts from each call's intended start."
                                : "The load was a closed loop: a slow reply holds back the next call, so a service's users would see a longer tail.")
                        + " A percentile with under "
                        + Latency.LEAST_CALLS_BEYOND + " calls beyond it is left out."));
        sections.add(
                0,
                new Report.Section(
                        "Who leads where",
                        "A ~ marks those that the leader is not shown to beat.",
                        true,
                        List.of(new WinnerMap(summary.leads()).table())));
        sections.add(
                1,
                new Report.Section(
                        "Who leads where, without pipelining",
                        "",
                        true,
                        List.of(new WinnerMap(summary.unpipelinedLeads()).table())));
        sections.addAll(WhySections.of(summary, requireNonNull(summary.causes())));
        sections.add(new Report.Section(
                "Warm-up",
                "One line for each JVM in each round. Measuring starts once the JIT is quiet and the rate is level.",
                false,
                List.of(
                        charts.warmup(
                                "warmup-rate",
                                "Rate while warming",
                                "calls a second",
                                lives,
                                Manifest.WarmupStep::perSecond),
                        charts.warmup(
                                "warmup-jit",
                                "Compiling while warming",
                                "JIT time, % of the clock",
                                lives,
                                step -> 100 * step.jitShare()))));
        sections.add(new Report.Section(
                "Contenders' settings",
                "",
                false,
                List.of(Table.of(
                        manifest.progress().contenders(),
                        List.of(
                                text("contender", Manifest.Entry::label),
                                text(
                                        "settings",
                                        entry -> (entry.pool() == null ? "" : "pool: " + entry.pool() + "; ")
                                                + pairs(entry.settings())),
                                text("libraries", RunReport::libraries))))));
        sections.add(new Report.Section(
                "Machine and versions",
                "Started " + manifest.startedAt() + ", and took "
                        + manifest.progress().seconds() + " s.",
                false,
                List.of(Table.of(
                        List.copyOf(facts(manifest).entrySet()),
                        List.of(text("what", Map.Entry::getKey), text("value", Map.Entry::getValue))))));
        sections.add(new Report.Section(
                "Repeat this run",
                "Run this in the run's folder, or save the second block as " + StoredRun.SCENARIO + ".",
                false,
                List.of(
                        new Block.Code("pgduel " + manifest.command() + " --scenario " + StoredRun.SCENARIO),
                        new Block.Code(run.scenario()))));
        return new Report(
                "pgduel " + manifest.command()
                        + (explains(manifest)
                                ? ": what each contender sends"
                                : manifest.quick() ? ": smoke test" : ": which driver is fastest here?"),
                conditions(manifest, summary),
                answer(run, summary, sentences),
                manifest.quick() ? List.of() : sentences.findings(),
                summary.warnings(),
                sections);
    }

    private static List<String> answer(StoredRun run, Summary summary, Sentences sentences) {
        Manifest.Progress progress = run.manifest().progress();
        if (explains(run.manifest())) {
            return WhySections.sentences(progress.why());
        }
        if (run.manifest().quick()) {
            return List.of("This was a smoke test"
                    + (progress.finished()
                            ? ": every contender ran, and its replies were checked."
                            : ", and it did not finish.")
                    + " It compares nothing. Run without --quick for an answer.");
        }
        List<String> answer = new ArrayList<>();
        if (progress.rounds() < Verdict.LEAST_SAMPLES) {
            answer.add("Inconclusive: a verdict needs " + Verdict.LEAST_SAMPLES + " whole rounds, and this run has "
                    + progress.rounds() + ".");
        }
        answer.addAll(sentences.answer());
        answer.addAll(new WinnerMap(summary.leads()).crossovers(""));
        answer.addAll(new WinnerMap(summary.unpipelinedLeads()).crossovers("Without pipelining, "));
        Long target = run.manifest().p99TargetMicros();
        answer.addAll(
                target != null
                        ? LatencySentences.atTarget(summary, target)
                        : atFixedRates(run)
                                ? LatencySentences.atFixedRates(summary)
                                : LatencySentences.ofFastCalls(summary));
        return answer;
    }

    private static boolean explains(Manifest manifest) {
        return manifest.command().equals("explain");
    }

    private static boolean atFixedRates(StoredRun run) {
        return run.turns().stream().anyMatch(turn -> turn.point().rate() != null);
    }

    private static String conditions(Manifest manifest, Summary summary) {
        List<String> parts = new ArrayList<>(List.of(manifest.workload(), manifest.settings() + " settings"));
        if (summary.conditions().size() == 1
                && !summary.conditions().get(0).conditions().isEmpty()) {
            parts.add(summary.conditions().get(0).conditions());
        }
        if (manifest.p99TargetMicros() != null) {
            parts.add(
                    "rates are the highest that hold a p99 of " + Numbers.micros((double) manifest.p99TargetMicros()));
        }
        if (!explains(manifest)) {
            parts.add(Numbers.count(manifest.progress().rounds(), "round"));
        }
        if (manifest.server() != null) {
            parts.add(server(manifest.server()));
        }
        parts.add("JDK " + manifest.jvm().version());
        parts.add(Numbers.count(manifest.machine().cores(), "core"));
        return String.join("; ", parts);
    }

    private static String server(Manifest.Server server) {
        return "PostgreSQL " + server.version().split(" ", 2)[0] + ", " + server.origin();
    }

    /** What a run stood on, by name, for its report and for telling two runs apart. */
    public static Map<String, String> facts(Manifest manifest) {
        Map<String, String> facts = new LinkedHashMap<>();
        Manifest.Machine machine = manifest.machine();
        facts.put(
                "machine",
                machine.processor() + ", " + Numbers.count(machine.cores(), "core") + ", "
                        + Numbers.megabytes(machine.memoryBytes()) + ", " + machine.os());
        facts.put(
                "JVM",
                manifest.jvm().vendor() + " " + manifest.jvm().name() + " "
                        + manifest.jvm().version());
        facts.put("JVM arguments", String.join(" ", manifest.jvm().arguments()));
        if (manifest.server() != null) {
            facts.put("server", server(manifest.server()));
            facts.put("server settings", pairs(manifest.server().settings()));
        }
        facts.put("workload", manifest.workload());
        facts.put("pgduel", manifest.pgduel());
        facts.put("settings", manifest.settings());
        return facts;
    }

    /** The facts, and each contender's settings and jars. */
    public static Map<String, String> factsWithJars(Manifest manifest) {
        Map<String, String> facts = facts(manifest);
        for (Manifest.Entry entry : manifest.progress().contenders()) {
            facts.put("settings of " + entry.label(), pairs(entry.settings()));
            // pgduel's own jars differ with every build, and its version is a fact of its own.
            entry.jars().stream()
                    .filter(jar -> !jar.name().startsWith("pgduel"))
                    .forEach(jar -> facts.put(
                            "jar " + jar.name().replaceFirst("-\\d[\\w.]*?((-[a-z][\\w-]*)?)\\.jar$", "$1") + " of "
                                    + entry.label(),
                            jar.name() + " (" + jar.sha256().substring(0, 8) + ")"));
        }
        return facts;
    }

    /** The facts that two sides both have, and differ in. */
    public static Table differences(
            Map<String, String> one, Map<String, String> other, String oneName, String otherName) {
        return Table.of(
                one.keySet().stream()
                        .filter(fact -> other.containsKey(fact) && !Objects.equals(one.get(fact), other.get(fact)))
                        .toList(),
                List.of(
                        text("what", fact -> fact),
                        text(oneName, fact -> one.getOrDefault(fact, "")),
                        text(otherName, fact -> other.getOrDefault(fact, ""))));
    }

    /** The jars that a reader would ask about. The manifest lists them all. */
    private static String libraries(Manifest.Entry entry) {
        return entry.jars().stream()
                .map(jar -> jar.name().replaceFirst("\\.jar$", ""))
                .filter(
                        name -> name.matches(
                                "(?i).*(postgres|pg(?!duel)|hikari|r2dbc-pool|netty-transport-\\d|reactor-core|spring-boot-\\d|tomcat-embed-core).*"))
                .collect(joining(", "));
    }

    public static String pairs(Map<String, String> settings) {
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(each -> each.getKey() + ": " + each.getValue())
                        .collect(joining("; "));
    }
}
