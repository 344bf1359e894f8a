package dev.pgduel.testbed;

import dev.pgduel.api.Database;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** PostgreSQL's own benchmark client, which has no JVM and no pool, as a reference. */
public record Pgbench(Path program) {
    private static final String LOG = "transactions";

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

    /**
     * The scripts of a run.
     *
     * @param files each as pgbench takes it, which is a path with an optional {@code @weight}
     */
    public record Scripts(List<String> files, Map<String, String> defines) {}

    /** Runs the scripts on the given CPUs, or on any if none is given. */
    public Totals run(
            Database database, Scripts scripts, int connections, boolean prepared, Duration length, List<Integer> cpus)
            throws IOException {
        int jobs = Math.min(connections, cpus.isEmpty() ? Runtime.getRuntime().availableProcessors() : cpus.size());
        List<String> options = new ArrayList<>(List.of(
                "-n",
                "--protocol=" + (prepared ? "prepared" : "extended"),
                "--client=" + connections,
                "--jobs=" + jobs,
                "--time=" + length.toSeconds()));
        scripts.files().forEach(file -> options.add("--file=" + file));
        scripts.defines().forEach((name, value) -> options.add("--define=" + name + "=" + value));
        if (scripts.files().size() == 1) {
            String output = outputOf(command(database, options), length, cpus);
            return new Totals(
                    rate(output),
                    found("actually processed: (\\d+)", output).stream()
                            .map(Long::valueOf)
                            .toList());
        }
        // The totals that pgbench prints for each script are too low, because its threads add to them without a lock.
        try (ScratchFolder logs = new ScratchFolder()) {
            options.addAll(List.of("--log", "--log-prefix=" + logs.path().resolve(LOG)));
            String output = outputOf(command(database, options), length, cpus);
            return new Totals(
                    rate(output),
                    loggedTransactions(logs.path(), scripts.files().size()));
        }
    }

    private static String outputOf(ProcessBuilder command, Duration length, List<Integer> cpus) {
        if (!cpus.isEmpty()) {
            command.command().addAll(0, List.of("taskset", "--cpu-list", CoreSplit.listed(cpus)));
        }
        Programs.Exit ended = Programs.run(command, "", length.plusMinutes(1));
        if (ended.output().contains(" aborted in command ")) {
            throw new TestbedException("A statement failed, and pgbench does not go on after that.");
        }
        return ended.orThrow("pgbench failed:");
    }

    private static double rate(String output) {
        // Older releases print two, and the last leaves the time to connect out.
        List<String> rates = found("^tps = ([\\d.]+)", output);
        if (rates.isEmpty()) {
            throw new TestbedException("pgbench printed no rate.");
        }
        return Double.parseDouble(rates.get(rates.size() - 1));
    }

    /** Each thread has a log. A line begins with the client, the transaction, its time or else a word for its failure, and the script. */
    private static List<Long> loggedTransactions(Path folder, int scripts) throws IOException {
        long[] counts = new long[scripts];
        try (DirectoryStream<Path> logs = Files.newDirectoryStream(folder, LOG + ".*")) {
            for (Path log : logs) {
                for (String script : found("^\\d+ \\d+ \\d+ (\\d+) ", Files.readString(log))) {
                    counts[Integer.parseInt(script)]++;
                }
            }
        }
        return Arrays.stream(counts).boxed().toList();
    }

    private static List<String> found(String pattern, String output) {
        return Pattern.compile(pattern, Pattern.MULTILINE)
                .matcher(output)
                .results()
                .map(match -> match.group(1))
                .toList();
    }
}
