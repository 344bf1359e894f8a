package dev.pgduel.testbed.probe;

import com.sun.jna.Library;
import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import oshi.SystemInfo;
import oshi.software.os.OSProcess;

/** Reads the memory and the CPU time of processes. */
public final class ProcessProbe {
    private static final SystemInfo SYSTEM = new SystemInfo();

    private ProcessProbe() {}

    /** A process's resident memory, or null once it has ended. */
    public static @Nullable Long residentBytes(long pid) {
        OSProcess process = SYSTEM.getOperatingSystem().getProcess((int) pid);
        return process == null ? null : process.getResidentMemory();
    }

    /** The CPU time so far of a server whose processes have one thread each, which Linux's scheduler counts exactly. */
    public static CpuTimes exactCpuTimes(ProcessHandle root) {
        Map<Long, Long> nanos = new HashMap<>();
        Stream.concat(Stream.of(root), root.descendants()).forEach(process -> {
            try {
                nanos.put(
                        process.pid(),
                        Long.valueOf(Files.readString(Path.of("/proc/" + process.pid() + "/schedstat"))
                                .split(" ", 2)[0]));
            } catch (IOException e) {
                nanos.putAll(cpuTimes(Stream.of(process)).nanosByPid);
            }
        });
        return new CpuTimes(nanos);
    }

    /** The CPU time so far of a process and each of its descendants, by a clock that ticks. */
    public static CpuTimes cpuTimes(ProcessHandle root) {
        return cpuTimes(Stream.concat(Stream.of(root), root.descendants()));
    }

    public static CpuTimes cpuTimes(Stream<ProcessHandle> processes) {
        Map<Long, Long> nanos = new HashMap<>();
        processes.forEach(process -> (Platform.isLinux() ? process.info().totalCpuDuration() : cpuTime(process.pid()))
                .ifPresent(time -> nanos.put(process.pid(), time.toNanos())));
        return new CpuTimes(nanos);
    }

    /** On macOS the JDK gives 0 for any process but its own. OSHI is right there, and too slow for Linux's many backends. */
    static Optional<Duration> cpuTime(long pid) {
        return Optional.ofNullable(SYSTEM.getOperatingSystem().getProcess((int) pid))
                .map(process -> Duration.ofMillis(process.getKernelTime() + process.getUserTime()));
    }

    /** CPU time by process id, so that a process that ends between two readings takes nothing from the others. */
    public record CpuTimes(Map<Long, Long> nanosByPid) {
        public long nanosSince(CpuTimes earlier) {
            return nanosByPid.entrySet().stream()
                    .mapToLong(now -> Math.max(0, now.getValue() - earlier.nanosByPid.getOrDefault(now.getKey(), 0L)))
                    .sum();
        }
    }

    /** The CPU time of a process, with that of its ended threads. On Linux it is exact, where the usual clock ticks every 10 ms. */
    public static long cpuNanos(long pid) {
        long[] secondsAndNanos = new long[2];
        int[] clock = new int[1];
        if (Platform.isLinux()
                && Platform.is64Bit()
                && Clocks.LIBC.clock_getcpuclockid((int) pid, clock) == 0
                && Clocks.LIBC.clock_gettime(clock[0], secondsAndNanos) == 0) {
            return secondsAndNanos[0] * 1_000_000_000 + secondsAndNanos[1];
        }
        return cpuTime(pid).orElse(Duration.ZERO).toNanos();
    }

    private interface Clocks extends Library {

        Clocks LIBC = Native.load("c", Clocks.class);

        int clock_getcpuclockid(int pid, int[] clock);

        int clock_gettime(int clock, long[] time);
    }
}
