package dev.pgduel.harness.meter;

import com.sun.management.OperatingSystemMXBean;
import com.sun.management.ThreadMXBean;
import java.io.Serializable;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Map;

/** Running totals for the whole JVM, so that a driver's own threads, the collector and the compiler all count. */
public final class JvmMeter {
    private final OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private Map<Long, Long> bytesByThread = Map.of();
    private long bytes;
    private long callerBytes;

    /** Totals since the JVM began, or the difference of two such readings. */
    public record Reading(long nanos, long cpuNanos, long bytes, long jitMillis) implements Serializable {

        public Reading since(Reading earlier) {
            return new Reading(
                    nanos - earlier.nanos,
                    cpuNanos - earlier.cpuNanos,
                    bytes - earlier.bytes,
                    jitMillis - earlier.jitMillis);
        }
    }

    public synchronized Reading read() {
        // JDK 17 has no total for the process. Virtual threads' bytes are counted on their carriers.
        long[] ids = threads.getAllThreadIds();
        long[] allocated = threads.getThreadAllocatedBytes(ids);
        Map<Long, Long> now = new HashMap<>();
        for (int i = 0; i < ids.length; i++) {
            now.put(ids[i], allocated[i]);
            bytes += Math.max(0, allocated[i] - bytesByThread.getOrDefault(ids[i], 0L));
        }
        bytesByThread = now;
        callerBytes = now.getOrDefault(Thread.currentThread().getId(), 0L);
        long jitMillis = ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
        return new Reading(System.nanoTime(), system.getProcessCpuTime(), bytes, jitMillis);
    }

    /** The most platform threads that were alive at once. */
    public int peakThreads() {
        return threads.getPeakThreadCount();
    }

    /** Reads the meter without the calling thread's share, for a thread that only hands out the work. */
    public Reading readWithoutCaller() {
        Reading all = read();
        return new Reading(
                all.nanos, all.cpuNanos - threads.getCurrentThreadCpuTime(), all.bytes - callerBytes, all.jitMillis);
    }
}
