package dev.pgduel.testbed.probe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import oshi.SystemInfo;
import oshi.hardware.CentralProcessor;
import oshi.hardware.CentralProcessor.TickType;

/**
 * This machine, and the disk under one folder. OSHI has no write latency, dirty pages or disk temperatures, so those
 * come from Linux's own files and are absent elsewhere.
 */
public final class MachineProbe {
    /** Where Linux shows its sensors. */
    public static final Path SENSORS = Path.of("/sys/class/hwmon");

    private static final int WRITES = 4;
    private static final int SECTORS_WRITTEN = 6;
    private static final int WRITE_MILLIS = 7;
    private static final int QUEUED_MILLIS = 10;
    private static final int SECTOR_BYTES = 512;

    /** The machine's use between two readings. A figure that cannot be read is NaN. */
    public record Use(
            double busyCores,
            double iowaitShare,
            double stealShare,
            double dirtyBytes,
            double writeMillis,
            double queue,
            double writtenBytesPerSecond,
            Map<String, Double> celsius) {}

    private final CentralProcessor processor = new SystemInfo().getHardware().getProcessor();
    private final boolean linux = System.getProperty("os.name").startsWith("Linux");
    private final Optional<Path> device;
    private final Path sensors;
    private long[] ticks = processor.getSystemCpuLoadTicks();
    private double[] disk;
    private long nanos = System.nanoTime();

    public MachineProbe(Path folder, Path sensors) throws IOException {
        this.sensors = sensors;
        long number = (Long) Files.getAttribute(folder, "unix:dev");
        Path stat = Path.of(
                "/sys/dev/block/" + ((number >> 8) & 0xfff) + ":" + ((number & 0xff) | ((number >> 12) & 0xfff00)),
                "stat");
        device = Optional.of(stat).filter(Files::isReadable);
        disk = diskTotals(device);
    }

    public static String processor() {
        return new SystemInfo()
                .getHardware()
                .getProcessor()
                .getProcessorIdentifier()
                .getName()
                .strip();
    }

    /** A hash of the machine's name and id, which tells it from another and shows neither. */
    public static String id() {
        String name = new SystemInfo().getOperatingSystem().getNetworkParams().getHostName();
        return UUID.nameUUIDFromBytes((name + text(Path.of("/etc/machine-id")).orElse("")).getBytes(UTF_8))
                .toString()
                .substring(0, 8);
    }

    public static long memoryBytes() {
        return new SystemInfo().getHardware().getMemory().getTotal();
    }

    /** Returns the machine's use since the last call. */
    public Use read() {
        long[] ticksBefore = ticks;
        double[] diskBefore = disk;
        double millis = (System.nanoTime() - nanos) / 1e6;
        ticks = processor.getSystemCpuLoadTicks();
        disk = diskTotals(device);
        nanos = System.nanoTime();
        double all = (double)
                (Arrays.stream(ticks).sum() - Arrays.stream(ticksBefore).sum());
        ToDoubleFunction<TickType> share =
                type -> Math.max(0, ticks[type.getIndex()] - ticksBefore[type.getIndex()]) / all;
        IntToDoubleFunction grown = field -> disk[field] - diskBefore[field];
        // Interrupts are left out: they are the load's own packets, and no program's time.
        return new Use(
                Stream.of(TickType.USER, TickType.NICE, TickType.SYSTEM)
                                .mapToDouble(share)
                                .sum()
                        * processor.getLogicalProcessorCount(),
                linux ? share.applyAsDouble(TickType.IOWAIT) : Double.NaN,
                linux ? share.applyAsDouble(TickType.STEAL) : Double.NaN,
                text(Path.of("/proc/meminfo")).stream()
                        .flatMap(String::lines)
                        .filter(line -> line.startsWith("Dirty:"))
                        .mapToDouble(line -> 1024 * Double.parseDouble(line.replaceAll("\\D", "")))
                        .findFirst()
                        .orElse(Double.NaN),
                grown.applyAsDouble(WRITE_MILLIS) / grown.applyAsDouble(WRITES),
                grown.applyAsDouble(QUEUED_MILLIS) / millis,
                grown.applyAsDouble(SECTORS_WRITTEN) * SECTOR_BYTES * 1e3 / millis,
                temperatures());
    }

    private static double[] diskTotals(Optional<Path> device) {
        return device.flatMap(MachineProbe::text)
                .map(line -> Arrays.stream(line.split("\\s+", -1)).mapToDouble(Double::parseDouble))
                .orElseGet(() -> DoubleStream.generate(() -> Double.NaN).limit(QUEUED_MILLIS + 1))
                .toArray();
    }

    /** Each chip is a folder with a name, and a {@code tempN_input} in thousandths of a degree for each sensor. */
    private Map<String, Double> temperatures() {
        Map<String, Double> celsius = new TreeMap<>();
        for (String chip : names(sensors)) {
            Path folder = sensors.resolve(chip);
            for (String file : names(folder)) {
                if (file.matches("temp\\d+_input")) {
                    text(folder.resolve(file))
                            .filter(value -> value.matches("-?\\d{1,6}"))
                            .ifPresent(value -> celsius.put(
                                    text(folder.resolve("name"))
                                                    .map(name -> name + " ")
                                                    .orElse("") + chip + "/" + file.replace("_input", ""),
                                    Integer.parseInt(value) / 1e3));
                }
            }
        }
        return celsius;
    }

    private static String[] names(Path folder) {
        return requireNonNullElse(folder.toFile().list(), new String[0]);
    }

    private static Optional<String> text(Path file) {
        try {
            return Optional.of(Files.readString(file).strip());
        } catch (IOException e) {
            return Optional.empty();
        }
    }
}
