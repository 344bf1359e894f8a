package dev.pgduel.testbed.probe;

import java.util.HashMap;
import java.util.Map;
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

    /** The CPU time so far of a process and each of its descendants. */
    public static CpuTimes cpuTimes(ProcessHandle root) {
        return cpuTimes(Stream.concat(Stream.of(root), root.descendants()));
    }

    public static CpuTimes cpuTimes(Stream<ProcessHandle> processes) {
        Map<Long, Long> nanos = new HashMap<>();
        processes.forEach(process ->
                process.info().totalCpuDuration().ifPresent(time -> nanos.put(process.pid(), time.toNanos())));
        return new CpuTimes(nanos);
    }

    /** CPU time by process id, so that a process that ends between two readings takes nothing from the others. */
    public record CpuTimes(Map<Long, Long> nanosByPid) {
        public long nanosSince(CpuTimes earlier) {
            return nanosByPid.entrySet().stream()
                    .mapToLong(now -> Math.max(0, now.getValue() - earlier.nanosByPid.getOrDefault(now.getKey(), 0L)))
                    .sum();
        }
    }
}
