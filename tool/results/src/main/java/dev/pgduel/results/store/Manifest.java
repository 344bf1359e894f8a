package dev.pgduel.results.store;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The content of {@code manifest.json}: what was run, on what, and how far it got.
 *
 * @param p99TargetMicros the target whose highest rate was searched for, if any
 * @param sizingTargetMicros the target that pools were sized for, if any
 * @param workload the workload in words
 * @param workloadName for a run of rounds, the name of a built-in workload, or else {@code sql}, {@code scripts} or {@code requests}
 * @param server null where there is none, or where it belongs to an echo server that runs elsewhere
 * @param inputs a checksum of each input that a resumed run must keep
 */
public record Manifest(
        int format,
        String pgduel,
        RunKind command,
        String startedAt,
        long seed,
        boolean quick,
        @Nullable Long p99TargetMicros,
        @Nullable Long sizingTargetMicros,
        String workload,
        @Nullable String workloadName,
        String settings,
        String baseline,
        Machine machine,
        Jvm jvm,
        @Nullable Server server,
        @Nullable Map<String, String> inputs,
        Progress progress) {
    public static final int FORMAT = 3;

    public static final String CONTROL = "control";

    /** The contender that answers over HTTP with no database. It is a ceiling, and never a winner. */
    public static final String NO_DATABASE = "none";

    /** The name of a contender that is an echo server somewhere else. */
    public static final String TARGET = "target";

    /** The name of a contender that is the user's own service. */
    public static final String SERVICE = "service";

    /** The setting of an echo server to which pgduel sent the measured requests itself. */
    public static final String LOAD_GENERATOR = "load generator";

    public Manifest {
        Stream.of(command, startedAt, workload, baseline, machine, jvm, progress)
                .forEach(part -> requireNonNull(part, "a part is missing"));
    }

    /**
     * The machine that made the load.
     *
     * @param id a hash of its name, which tells it from another of the same kind
     * @param clientCores how many of its cores the measured JVMs had where they were split
     */
    public record Machine(
            String os,
            String processor,
            int cores,
            long memoryBytes,
            @Nullable String id,
            @Nullable Integer clientCores) {}

    /** The measured JVM. */
    public record Jvm(String version, String name, String vendor, List<String> arguments) {}

    /** The PostgreSQL server, and where it came from in words. */
    public record Server(String version, String origin, boolean isPrivate, Map<String, String> settings) {}

    /**
     * The part that grows during a run.
     *
     * @param rounds how many rounds are whole
     * @param failure why the run ended early
     * @param turns how many lines of {@code turns.jsonl} the whole rounds have
     * @param gate the limits that its contenders are held to, as {@code --gate} takes them
     * @param precision the margin that rounds were added to reach, as a share
     */
    public record Progress(
            boolean finished,
            int rounds,
            long seconds,
            @Nullable String failure,
            List<Entry> contenders,
            List<JvmOfRound> jvms,
            List<Warning> warnings,
            Evidence why,
            @Nullable Integer turns,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<Phase, Double> phaseSeconds,
            @Nullable String gate,
            @Nullable Double precision) {
        public Progress {
            phaseSeconds = Collections.unmodifiableMap(new TreeMap<>(requireNonNullElse(phaseSeconds, Map.of())));
            contenders = List.copyOf(contenders);
            jvms = List.copyOf(jvms);
            warnings = List.copyOf(warnings);
            why = requireNonNullElse(why, Evidence.NOTHING);
        }
    }

    /**
     * A contender as it really ran.
     *
     * @param name the built-in contender that it is made from
     * @param pool its pool where that is not the one asked for
     */
    public record Entry(
            String label,
            String name,
            String driver,
            @Nullable Integer pool,
            boolean pipelined,
            Map<String, String> settings,
            List<Jar> jars) {
        public Entry {
            Stream.of(label, name, driver, settings, jars)
                    .forEach(part -> requireNonNull(part, "a part of a contender is missing"));
        }

        /** True for a contender that a user could choose, which excludes the control and the one with no database. */
        @JsonIgnore
        public boolean isRival() {
            return !label.equals(CONTROL) && !name.equals(NO_DATABASE);
        }
    }

    /** A jar that was loaded. Its name holds its version. */
    public record Jar(String name, String sha256) {
        /** A jar's name without its version and ending. */
        public static String artifact(String name) {
            return name.replaceFirst("-\\d[\\w.]*?(?:-[A-Z][\\w.]*?)?((-[a-z][\\w-]*)?)\\.jar$", "$1");
        }
    }

    /**
     * One JVM in one round.
     *
     * @param warm false if it was still warming when measuring began
     */
    public record JvmOfRound(
            int round,
            String contender,
            boolean warm,
            List<WarmupStep> warmup,
            long warmupCalls,
            @Nullable Integer peakThreads,
            @Nullable Long residentBytes,
            @Nullable Service service) {}

    /**
     * What is known of a JVM that runs the user's own service.
     *
     * @param startMillis from the start of its process until it accepted a connection
     * @param poolProperty the property that sets the size of its pool, if there is one
     * @param connectionsAtOnce the most connections that one request was seen to hold
     * @param cpuShares the share of its CPU in each layer, if it was profiled
     * @param liveHeapBytes what a full collection left after the measured turns
     * @param heldMicros in sizing, the mean time for which a request held connections, if the pool is HikariCP
     */
    public record Service(
            long startMillis,
            @Nullable String poolProperty,
            int connectionsAtOnce,
            @Nullable Map<String, Double> cpuShares,
            @Nullable Long liveHeapBytes,
            @Nullable Long heldMicros) {
        public Service withProfile(@Nullable Map<String, Double> shares, long heapBytes) {
            return new Service(startMillis, poolProperty, connectionsAtOnce, shares, heapBytes, heldMicros);
        }

        public Service withHeldMicros(long micros) {
            return new Service(startMillis, poolProperty, connectionsAtOnce, cpuShares, liveHeapBytes, micros);
        }

        /** The most requests in flight that cannot deadlock a pool, since one of them can always get all its connections. */
        public int safeRequests(int pool) {
            return connectionsAtOnce == 1 ? Integer.MAX_VALUE : (pool - 1) / (connectionsAtOnce - 1);
        }
    }

    /** The rate over one pass through the thread counts, and the JIT's share of that time. */
    public record WarmupStep(double seconds, double perSecond, double jitShare) {}

    /** Whether JMeter timed the calls. It counts whole milliseconds, from when a request was sent. */
    public boolean timedByJmeter() {
        return command == RunKind.HTTP
                && progress.contenders.stream().noneMatch(entry -> entry.settings.containsKey(LOAD_GENERATOR));
    }

    /** Returns each round's facts about a contender's service. */
    public List<Service> servicesOf(String contender) {
        return progress.jvms.stream()
                .filter(jvm -> jvm.contender.equals(contender))
                .flatMap(jvm -> Stream.ofNullable(jvm.service))
                .toList();
    }

    public Manifest with(Progress now) {
        return new Manifest(
                format,
                pgduel,
                command,
                startedAt,
                seed,
                quick,
                p99TargetMicros,
                sizingTargetMicros,
                workload,
                workloadName,
                settings,
                baseline,
                machine,
                jvm,
                server,
                inputs,
                now);
    }
}
