package dev.pgduel.report.facts;

import static dev.pgduel.report.document.Table.Column.text;
import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Block;
import dev.pgduel.report.document.Report;
import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** Describes the machine, the versions and the settings of a run. */
public final class RunFacts {
    private RunFacts() {}

    /** The sections that close the report of any run. */
    public static List<Report.Section> sections(StoredRun run) {
        Manifest manifest = run.manifest();
        List<Report.Section> sections = new ArrayList<>();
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
                                text("libraries", RunFacts::libraries))))));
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
        return sections.stream().map(Report.Section::fold).toList();
    }

    public static String server(Manifest.Server server) {
        return "PostgreSQL " + server.version().split(" ", 2)[0] + ", " + server.origin();
    }

    /** Returns a run's machine, versions and settings by name, for its report and for telling two runs apart. */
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
        facts.put(
                "cores",
                machine.clientCores() == null
                        ? "shared"
                        : "split, with " + machine.clientCores() + " for the measured JVMs");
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
                            "jar " + Manifest.Jar.artifact(jar.name()) + " of " + entry.label(),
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
                                "(?i).*(postgres|pg(?!duel)|hikari|agroal-pool|spring-jdbc|spring-r2dbc|r2dbc-pool|netty-transport-\\d|reactor-core|spring-boot-\\d|tomcat-embed-core).*"))
                .collect(joining(", "));
    }

    public static String pairs(Map<String, String> settings) {
        return new TreeMap<>(settings)
                .entrySet().stream()
                        .map(each -> each.getKey() + ": " + each.getValue())
                        .collect(joining("; "));
    }

    /** Much of what is measured as pgjdbc is its pool, so a report names that. */
    public static boolean usesHikari(Manifest.Entry entry) {
        return entry.driver().matches("pgjdbc|spring-jdbc")
                && !Boolean.parseBoolean(entry.settings().get("shared"));
    }
}
