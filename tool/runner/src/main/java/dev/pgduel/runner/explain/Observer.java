package dev.pgduel.runner.explain;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Echo;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.harness.load.ClosedLoop;
import dev.pgduel.harness.load.LoadException;
import dev.pgduel.harness.workload.ReadOnlyGuard;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.results.store.Evidence;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.summary.ErrorCause;
import dev.pgduel.results.text.Printable;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.server.Access;
import dev.pgduel.runner.server.WorkloadServer;
import dev.pgduel.testbed.Describer;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.proxy.Traffic;
import dev.pgduel.testbed.proxy.WireProxy;
import dev.pgduel.testbed.proxy.WireTap;
import dev.pgduel.workload.script.Trial;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.descriptive.moment.Mean;
import org.jspecify.annotations.Nullable;

/** Watches one contender through the proxy. Nothing here is timed, so it runs in pgduel's own JVM. */
public final class Observer {
    private static final int CHECKED_CALLS = 8;

    /** The replies of all contenders are held at once, so only the start of a large one is kept. */
    private static final int COMPARED_VALUES = 10_000;

    private static final String UNIQUE_VIOLATION = "23505";

    private static final int WATCHED_CALLS = 30;

    /** pgjdbc as it ships prepares a statement on its fifth use. */
    private static final int MOST_WRITING_CALLS = 6;

    /** The options by which a library sizes its pool. */
    private static final String POOL_OPTIONS = "(?i)(max|min|initial)\\w*(size|idle|connections)";
    /** A slow query gets fewer calls. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(2);
    /** A library may answer its caller before the server's last message has passed. */
    private static final Duration TRAILING = Duration.ofMillis(50);

    private static final Duration SILENCE = Duration.ofMillis(250);
    private static final Duration LONGEST_FILL = Duration.ofSeconds(30);

    private final Scenario scenario;
    private final WorkloadServer server;
    private final Client client;
    private final WireTap tap;

    /** One action for each workload that was built, which reports its calls to the run. */
    private final List<Runnable> reports = new ArrayList<>();

    private Observer(Scenario scenario, WorkloadServer server, Client client, WireTap tap) {
        this.scenario = scenario;
        this.server = server;
        this.client = client;
        this.tap = tap;
    }

    static Observation observe(
            DriverContender contender,
            Scenario scenario,
            WorkloadServer server,
            ReadingOrder reading,
            boolean isBaseline)
            throws InterruptedIOException {
        String named = contender.isControl() ? scenario.baseline() : contender.label();
        WireTap tap = new WireTap();
        // One connection has its statements prepared after a call or two, where a pool would need dozens.
        Map<String, String> library = contender.wireOptions();
        library.keySet().removeIf(option -> isSparing(scenario, server) && option.matches(POOL_OPTIONS));
        Integer pool = isSparing(scenario, server)
                ? Integer.valueOf(1)
                : Collections.max(scenario.points(), Point.ORDER).pool();
        try (WireProxy proxy = WireProxy.watching(server.access().database(), tap);
                Client client = contender
                        .load()
                        .open(proxy.database(), server.access().options(scenario.settings(), pool, library))) {
            if (server.isReadOnly()) {
                ReadOnlyGuard.check(client, server.workload().build(scenario.seed()));
            }
            Observer observer = new Observer(scenario, server, client, tap);
            try {
                return observer.observe(contender, reading, isBaseline);
            } finally {
                observer.reports.forEach(Runnable::run);
            }
        } catch (IllegalArgumentException e) {
            throw new BadInputException(named + ": " + e.getMessage(), e);
        } catch (DatabaseException | LoadException | LinkageError e) {
            if (e instanceof DatabaseException refusal
                    && server.isReadOnly()
                    && refusal.reason().equals(Trial.READ_ONLY_TRANSACTION)) {
                throw Access.refusal(
                        "a call of " + named, refusal, scenario.writePolicy().remedyForWrite());
            }
            String message = String.valueOf(e.getMessage());
            if (contender.spec().version() != null) {
                throw new BadInputException(
                        named + ": this release does not work with its adapter or this server (" + message
                                + "). Choose one nearer to the built-in release.",
                        e);
            }
            throw new RunException(named + ": " + Printable.oneLine(message) + remedy(e, server), e);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("It was interrupted.");
        }
    }

    /** {@code explain} times nothing, so it makes as few calls as it can of the user's SQL that writes, and no load. */
    private static boolean isSparing(Scenario scenario, WorkloadServer server) {
        return scenario.kind() == RunKind.EXPLAIN
                && server.choice().isUsersOwn()
                && server.workload().scripts().stream().anyMatch(Script::writes);
    }

    private Observation observe(DriverContender contender, ReadingOrder reading, boolean isBaseline)
            throws InterruptedException {
        boolean writes = server.workload().scripts().stream().anyMatch(Script::writes);
        Map<String, List<Rows>> before = reading.first(isBaseline, this::readRows);
        Map<String, List<Rows>> beforeWrites = writes ? reading.second(isBaseline, this::readRows) : null;
        if (writes) {
            reading.awaitAll();
        }
        // Every contender sends the same values, unless they may be written, when each needs its own.
        Evidence.Explanation explanation = contender.isControl()
                ? Evidence.Explanation.unread(contender.label(), 0, 0)
                : explain(contender.label(), Seeds.of(scenario.seed(), writes ? contender.label() : ""));
        return new Observation(
                explanation, before, beforeWrites != null ? beforeWrites : reading.second(isBaseline, this::readRows));
    }

    /** Builds a workload, and has its calls added to the count of what the run has written. */
    private Workload build(WorkloadSpec spec, long seed) {
        Workload workload = spec.build(seed);
        workload.suit(client);
        reports.add(() -> IntStream.range(0, spec.scripts().size())
                .forEach(i -> server.watch()
                        .update(
                                workload,
                                spec.scripts().get(i),
                                workload.counts().get(i))));
        return workload;
    }

    private Evidence.Explanation explain(String label, long seed) throws InterruptedException {
        List<Script> scripts = server.workload().scripts();
        boolean sparing = isSparing(scenario, server);
        awaitSilence(tap);
        int threads = scenario.mostThreads();
        List<Workload.Calls> parts = new ArrayList<>();
        for (WorkloadSpec part : scripts.isEmpty()
                ? List.of(server.workload())
                : scripts.stream().map(WorkloadSpec.Scripts::of).toList()) {
            parts.add(build(part, Seeds.of(seed, parts.size())).calls(threads));
            // A driver refuses here, on this thread, what it cannot run.
            succeed(parts.get(parts.size() - 1), new Waiting(client), Trial.ATTEMPTS);
        }
        Traffic loaded = sparing ? null : load(client, build(server.workload(), seed), threads, tap);
        List<Evidence.ScriptTraffic> each = new ArrayList<>();
        Set<String> parameterFormats = new TreeSet<>();
        Set<String> resultFormats = new TreeSet<>();
        for (Workload.Calls calls : parts) {
            int count = 1;
            Traffic alone;
            Traffic last;
            if (sparing && scripts.get(each.size()).writes()) {
                settled(tap);
                int made = 1;
                do {
                    call(calls, 1);
                    alone = settled(tap);
                } while (alone.parses() > 0 && ++made < MOST_WRITING_CALLS);
                last = alone;
            } else {
                call(calls, WATCHED_CALLS);
                settled(tap);
                count = call(calls, WATCHED_CALLS);
                alone = settled(tap);
                call(calls, 1);
                last = settled(tap);
            }
            parameterFormats.addAll(alone.parameterFormats());
            resultFormats.addAll(alone.resultFormats());
            each.add(new Evidence.ScriptTraffic(
                    scripts.isEmpty() ? "" : scripts.get(each.size()).name(),
                    each(alone.roundTrips(), count),
                    inOrder(last.latestMessages()),
                    each(alone.bytesSent(), count),
                    each(alone.bytesReceived(), count),
                    each(alone.parses(), count)));
        }
        double sent = mean(each, Evidence.ScriptTraffic::bytesSent);
        double received = mean(each, Evidence.ScriptTraffic::bytesReceived);
        return !tap.isReadable()
                ? Evidence.Explanation.unread(label, sent, received)
                : new Evidence.Explanation(
                        label,
                        mean(each, Evidence.ScriptTraffic::roundTrips),
                        each.size() == 1 ? each.get(0).messages() : "",
                        sent,
                        received,
                        mean(each, Evidence.ScriptTraffic::parses),
                        String.join(" and ", parameterFormats),
                        resultFormats.isEmpty() ? "text" : String.join(" and ", resultFormats),
                        loaded == null ? null : loaded.pipelineDepth(),
                        loaded == null ? null : loaded.backends(),
                        each.size() == 1 ? null : each);
    }

    /** A figure for the average call of the mix. */
    private double mean(List<Evidence.ScriptTraffic> each, ToDoubleFunction<Evidence.ScriptTraffic> figure) {
        double[] weights = each.size() == 1
                ? new double[] {1}
                : server.workload().scripts().stream()
                        .mapToDouble(Script::weight)
                        .toArray();
        return Math.rint(10
                        * new Mean().evaluate(each.stream().mapToDouble(figure).toArray(), weights))
                / 10;
    }

    /** The replies to the same few calls of everything that only reads, by statement. */
    private Map<String, List<Rows>> readRows() {
        Map<String, List<Rows>> replies = new LinkedHashMap<>();
        BiConsumer<String, Rows> recorder = (sql, reply) ->
                replies.computeIfAbsent(sql, absent -> new ArrayList<>()).add(comparable(reply));
        for (WorkloadSpec part : server.workload().scripts().isEmpty()
                ? List.of(server.workload())
                : server.workload().scripts().stream()
                        .filter(script -> !script.writes())
                        .map(WorkloadSpec.Scripts::of)
                        .toList()) {
            Workload workload = part.build(scenario.seed());
            workload.suit(client);
            workload.tellOfReplies(recorder);
            Workload.Calls calls = workload.calls(0);
            for (int call = 0; call < CHECKED_CALLS; call++) {
                Rows last = succeed(calls, new Waiting(client), Trial.ATTEMPTS);
                if (part.scripts().isEmpty()) {
                    recorder.accept(Echo.SQL.numbered(), last);
                }
            }
        }
        return replies;
    }

    /** A large reply is cut to its first rows, and one more row that holds its count in every column. */
    private Rows comparable(Rows reply) {
        int columns = reply.count() == 0 ? 0 : reply.values().size() / reply.count();
        int kept = columns == 0 ? reply.count() : Math.min(reply.count(), COMPARED_VALUES / columns);
        List<@Nullable Object> values = new ArrayList<>();
        reply.values().stream().limit((long) kept * columns).forEach(value -> values.add(portable(value)));
        if (kept == reply.count()) {
            return new Rows(kept, values);
        }
        values.addAll(Collections.nCopies(columns, reply.count()));
        return new Rows(kept + 1, values);
    }

    private @Nullable Object portable(@Nullable Object own) {
        Object value = own == null ? null : client.portable(own, false);
        return value instanceof Object[] elements
                ? Arrays.stream(elements).map(this::portable).toList()
                : value;
    }

    /**
     * Makes up to {@code most} calls, fewer if they are slow, and returns their number. They take the same branches
     * for every contender.
     */
    private int call(Workload.Calls calls, int most) {
        int made = 0;
        long end = System.nanoTime() + LONGEST_STEP.toNanos();
        do {
            calls.moveTo(scenario.seed(), made);
            succeed(calls, new Waiting(client), 1);
        } while (++made < most && System.nanoTime() < end);
        return made;
    }

    /** The user's scripts may fail now and then by design, so it tries again. Of several attempts, one must succeed. */
    private static Rows succeed(Workload.Calls calls, Client.Blocking client, int attempts) {
        Rows reply = new Rows(0, List.of());
        for (int made = 1; made <= attempts; made++) {
            try {
                reply = calls.call(client);
                if (!calls.accepts(reply)) {
                    throw new LoadException("It got a wrong reply, so no figure of it can be trusted.");
                }
                break;
            } catch (DatabaseException e) {
                if ((made == attempts && attempts > 1)
                        || !ErrorCause.of(e.reason()).dependsOnValues()) {
                    throw e;
                }
            }
        }
        return reply;
    }

    /** Wraps a blocking or an async client, so that each call waits for its reply. */
    private record Waiting(Client client) implements Client.Blocking {
        @Override
        public Rows execute(Query query) {
            return client.call(query);
        }

        @Override
        public Rows play(SteppedTransaction transaction) {
            return client.callSteps(transaction);
        }

        @Override
        public Setup setup() {
            return client.setup();
        }

        @Override
        public void close() {}
    }

    private static String remedy(Throwable failure, WorkloadServer server) {
        String reason = failure instanceof DatabaseException refusal ? refusal.reason() : "";
        if (reason.equals(UNIQUE_VIOLATION)) {
            return ". The same --seed makes the same keys: give another, or empty the table.";
        }

        // An SQLSTATE means that the server refused, except those that a driver gives a value that it cannot decode.
        if (reason.matches("(?!08|22003)[0-9A-Z]{5}")) {
            return "";
        }
        try (ServerSession session = ServerSession.open(server.access().database())) {
            List<String> unusual = new ArrayList<>();
            for (Script.Send send : server.workload().scripts().stream()
                    .flatMap(script -> script.sends().stream())
                    .toList()) {
                Describer.Description described = session.describe(Sql.parse(send.sql()));
                described.columns().stream()
                        .filter(column -> isUnusual(column.type()))
                        .forEach(column -> unusual.add("The column " + column.name() + " has the type "
                                + column.type().name() + ", which not every driver can read: select it as "
                                + column.name() + "::text."));
                described.parameters().stream()
                        .filter(Observer::isUnusual)
                        .forEach(type -> unusual.add("A variable has the type " + type.name()
                                + ", which not every driver can send as text: cast it, as in :name::text::"
                                + type.name() + "."));
            }
            return unusual.isEmpty() ? "" : ". " + String.join(" ", unusual);
        } catch (DatabaseException e) {
            return "";
        }
    }

    private static boolean isUnusual(Describer.Type type) {
        return type.base() == null
                && ValueType.named(
                                Objects.requireNonNullElse(type.element(), type).name())
                        == ValueType.OTHER;
    }

    private static Traffic load(Client client, Workload workload, int threads, WireTap tap)
            throws InterruptedException {
        try (ClosedLoop loop = new ClosedLoop(client, workload)) {
            loop.rampUp(threads, Duration.ofMillis(30));
            tap.take();
            loop.count(Duration.ofMillis(400));
            loop.drain();
            return tap.take();
        }
    }

    /** A pool may fill in the background, and its logins are not the cost of a call. */
    private static void awaitSilence(WireTap tap) throws InterruptedException {
        long giveUp = System.nanoTime() + LONGEST_FILL.toNanos();
        tap.take();
        do {
            Thread.sleep(SILENCE.toMillis());
        } while ((tap.isLoggingIn() || tap.take().bytesSent() > 0) && System.nanoTime() < giveUp);
    }

    private static Traffic settled(WireTap tap) throws InterruptedException {
        Thread.sleep(TRAILING.toMillis());
        return tap.take();
    }

    private static double each(long total, int calls) {
        return Math.rint(10.0 * total / calls) / 10;
    }

    /** Writes a direction only where it changes, and a repeated message once with its count. */
    static String inOrder(List<String> messages) {
        List<String> words = new ArrayList<>();
        int start = 0;
        for (int i = 1; i <= messages.size(); i++) {
            if (i == messages.size() || !messages.get(i).equals(messages.get(start))) {
                String message = messages.get(start);
                boolean turns = start == 0 || messages.get(start - 1).charAt(0) != message.charAt(0);
                words.add(message.substring(turns ? 0 : 2) + (i - start > 1 ? " x" + (i - start) : ""));
                start = i;
            }
        }
        return String.join(" ", words);
    }
}
