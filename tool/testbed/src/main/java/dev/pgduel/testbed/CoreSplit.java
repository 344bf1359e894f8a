package dev.pgduel.testbed;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A Linux machine's CPUs in two halves, by their numbers. The hyperthreads of one core are in the same half. */
public record CoreSplit(List<Integer> client, List<Integer> server) {
    private static final int PIN_ATTEMPTS = 50;

    /** Splits the CPUs that this process may use, or throws a {@link TestbedException} that says why it cannot. */
    public static CoreSplit ofThisMachine() {
        if (!System.getProperty("os.name").startsWith("Linux")) {
            throw new TestbedException("only Linux can keep a process on its cores");
        }
        if (Programs.onPath("taskset").isEmpty()) {
            throw new TestbedException("taskset, from util-linux, is not on the PATH");
        }
        return read(Path.of("/"), Runtime.getRuntime().availableProcessors());
    }

    /** The JVM counts fewer processors than it is allowed where a quota further up limits it. */
    static CoreSplit read(Path root, int processors) {
        List<Integer> allowed = text(root.resolve("proc/self/status"))
                .lines()
                .filter(line -> line.startsWith("Cpus_allowed_list:"))
                .flatMap(line -> numbers(line.substring(line.indexOf(':') + 1)).stream())
                .toList();
        if (processors < allowed.size()
                || Stream.of("cpu.max", "cpu/cpu.cfs_quota_us")
                        .anyMatch(file -> text(root.resolve("sys/fs/cgroup").resolve(file))
                                .matches("(?s)\\d.*"))) {
            throw new TestbedException("a container's CPU quota counts the time of all cores together");
        }
        List<List<Integer>> cores = List.copyOf(allowed.stream()
                .collect(groupingBy(
                        cpu -> numbers(text(root.resolve(
                                        "sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list")))
                                .stream()
                                .findFirst()
                                .orElse(cpu),
                        TreeMap::new,
                        toList()))
                .values());
        if (cores.size() < 2) {
            throw new TestbedException("there is only one core");
        }
        int half = cores.size() / 2;
        return new CoreSplit(cpus(cores.subList(0, half)), cpus(cores.subList(half, cores.size())));
    }

    public List<Integer> all() {
        return cpus(List.of(client, server));
    }

    /** Keeps every thread of a process on these CPUs, with the threads and processes that it starts later. */
    public static void pin(long pid, List<Integer> cpus) {
        List<String> command =
                List.of("taskset", "--all-tasks", "--cpu-list", "--pid", listed(cpus), Long.toString(pid));
        Programs.Exit outcome = Programs.run(command);
        // taskset stops at a thread that has just ended, and the threads of a pool end one after another.
        for (int attempt = 1; outcome.status() != 0 && attempt < PIN_ATTEMPTS; attempt++) {
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
            outcome = Programs.run(command);
        }
        outcome.orThrow("Cannot keep a process on its cores. Give --cores shared.");
    }

    static String listed(List<Integer> cpus) {
        return cpus.stream().map(String::valueOf).collect(joining(","));
    }

    private static List<Integer> cpus(List<List<Integer>> cores) {
        return cores.stream().flatMap(List::stream).sorted().toList();
    }

    /** Reads the kernel's form of a list, such as {@code 0-3,8}. */
    private static List<Integer> numbers(String list) {
        return Pattern.compile("(\\d+)(?:-(\\d+))?")
                .matcher(list)
                .results()
                .flatMap(range -> IntStream.rangeClosed(
                                Integer.parseInt(range.group(1)),
                                Integer.parseInt(requireNonNullElse(range.group(2), range.group(1))))
                        .boxed())
                .toList();
    }

    private static String text(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            return "";
        }
    }
}
