package dev.pgduel.harness.meter;

import static java.util.stream.Collectors.toSet;

import com.sun.management.GcInfo;
import java.io.Serializable;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryPoolMXBean;
import java.lang.management.MemoryType;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What this JVM's collector has done so far.
 *
 * @param heapBytes the heap in use after the last collection, or null before the first
 */
public record JvmTotals(long pauseMillis, @Nullable Long heapBytes) implements Serializable {
    public static JvmTotals read() {
        // The collectors' times are pauses, for the measured JVM always runs G1.
        List<com.sun.management.GarbageCollectorMXBean> collectors =
                ManagementFactory.getPlatformMXBeans(com.sun.management.GarbageCollectorMXBean.class);
        Set<String> heap = ManagementFactory.getMemoryPoolMXBeans().stream()
                .filter(pool -> pool.getType() == MemoryType.HEAP)
                .map(MemoryPoolMXBean::getName)
                .collect(toSet());
        return new JvmTotals(
                collectors.stream()
                        .mapToLong(GarbageCollectorMXBean::getCollectionTime)
                        .sum(),
                collectors.stream()
                        .map(collector -> collector.getLastGcInfo())
                        .filter(Objects::nonNull)
                        .max(Comparator.comparingLong(GcInfo::getEndTime))
                        .map(last -> last.getMemoryUsageAfterGc().entrySet().stream()
                                .filter(pool -> heap.contains(pool.getKey()))
                                .mapToLong(pool -> pool.getValue().getUsed())
                                .sum())
                        .orElse(null));
    }
}
