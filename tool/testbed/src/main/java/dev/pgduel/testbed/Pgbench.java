package dev.pgduel.testbed;

import dev.pgduel.api.Database;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL's own benchmark client, which has no JVM and no pool, as a reference. */
public record Pgbench(Path program) {
    /** The one beside the server's binaries, else any that is installed. */
    public static Optional<Pgbench> find(Optional<PostgresBinaries> server) {
        return Stream.of(server, PostgresBinaries.installed())
                .flatMap(Optional::stream)
                .map(binaries -> binaries.program("pgbench"))
                .filter(Files::isExecutable)
                .findFirst()
                .or(() -> Programs.onPath("pgbench").filter(Pgbench::runs))
                .map(Pgbench::new);
    }

    /** Debian's client packages put a wrapper on the PATH, with no pgbench behind it until the server is installed. */
    private static boolean runs(Path program) {
        return Programs.run(List.of(program.toString(), "--version")).status() == 0;
    }

    /** pgbench with these options. The password goes in the environment. */
    public ProcessBuilder command(Database database, List<String> options) {
        ProcessBuilder command = new ProcessBuilder(program.toString());
        command.command().addAll(options);
        command.command().add(database.url());
        command.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        command.environment().putAll(Map.of("PGPASSWORD", database.password().reveal(), "LC_ALL", "C"));
        // The URL names any root certificate that is to be used. With one in its home, libpq would verify unasked.
        command.environment().put("PGSSLROOTCERT", Programs.NOWHERE);
        return command;
    }

    /** Its name and release. */
    public String version() {
        return Programs.run(List.of(program.toString(), "--version"))
                .orThrow("pgbench does not run:")
                .replaceFirst("(?s).*?(\\d[\\w.]*).*", "pgbench $1");
    }

    /** Whether it has pipeline mode, which came with release 14. */
    public boolean pipelines() {
        return version().matches("pgbench (1[4-9]|[2-9]\\d).*");
    }

    /** The rate of a run of pgbench, with the transactions of each of its scripts. */
    public record Totals(double perSecond, List<Long> transactions) {}

    /** Runs the scripts that these options name, on the given CPUs, or on any if none is given. */
    public Totals run(
            Database database,
            List<String> scripts,
            int connections,
            boolean prepared,
            Duration length,
            List<Integer> cpus) {
        int jobs = Math.min(connections, cpus.isEmpty() ? Runtime.getRuntime().availableProcessors() : cpus.size());
        ProcessBuilder command = command(
                database,
                List.of(
                        "-n",
                        "-M",
                        prepared ? "prepared" : "extended",
                        "-c",
                        Integer.toString(connections),
                        "-j",
                        Integer.toString(jobs),
                        "-T",
                        Long.toString(length.toSeconds())));
        command.command().addAll(1, scripts);
        if (!cpus.isEmpty()) {
            command.command().addAll(0, List.of("taskset", "--cpu-list", CoreSplit.listed(cpus)));
        }
        Programs.Exit ended = Programs.run(command, "", length.plusMinutes(1));
        if (ended.output().contains(" aborted in command ")) {
            throw new TestbedException("A statement failed, and pgbench does not go on after that.");
        }
        String output = ended.orThrow("pgbench failed:");
        // Older releases print two, and the last leaves the time to connect out.
        List<String> rates = found("^tps = ([\\d.]+)", output);
        if (rates.isEmpty()) {
            throw new TestbedException("pgbench printed no rate.");
        }
        List<String> byScript = found("^ - (\\d+) transactions", output);
        return new Totals(
                Double.parseDouble(rates.get(rates.size() - 1)),
                (byScript.isEmpty() ? found("actually processed: (\\d+)", output) : byScript)
                        .stream().map(Long::valueOf).toList());
    }

    private static List<String> found(String pattern, String output) {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
