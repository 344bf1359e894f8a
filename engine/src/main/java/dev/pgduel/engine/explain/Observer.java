package dev.pgduel.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.InteractiveTransaction;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import dev.pgduel.api.Sql;
import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.script.StatementByStatement;
import dev.pgduel.engine.script.Trial;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Evidence;
import dev.pgduel.format.Point;
import dev.pgduel.format.text.Printable;
import dev.pgduel.harness.load.LoadException;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.workload.Script;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.proxy.Traffic;
import dev.pgduel.testbed.proxy.WireProxy;
import dev.pgduel.testbed.proxy.WireTap;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.ToDoubleFunction;
import org.apache.commons.math3.stat.descriptive.moment.Mean;

/** Watches one contender through the proxy. Nothing here is timed, so it runs in pgduel's own JVM. */
public final class Observer {
    private static final int CHECKED_CALLS = 5;
    private static final String UNIQUE_VIOLATION = "23505";

    /** What every driver reads, beside the types that they all bind. */
    private static final String USUAL_TYPES = "bytea|jsonb?";

    private static final int WATCHED_CALLS = 30;
    /** A slow query gets fewer calls. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(2);
    /** A library may answer its caller before the server's last message has passed. */
    private static final Duration TRAILING = Duration.ofMillis(50);

    private static final Duration SILENCE = Duration.ofMillis(250);
    private static final Duration LONGEST_FILL = Duration.ofSeconds(30);
    private static final Duration LONGEST_READING = Duration.ofMinutes(10);

    private final Scenario scenario;
    private final WorkloadServer server;
    private final Client client;
    private final WireTap tap;

    private Observer(Scenario scenario, WorkloadServer server, Client client, WireTap tap) {
        this.scenario = scenario;
        this.server = server;
        this.client = client;
        this.tap = tap;
    }

    /** The latch counts the contenders that are still reading rows. None writes before all have done that. */
    public static Observation observe(
            Contender contender, Scenario scenario, WorkloadServer server, CountDownLatch reading)
            throws InterruptedIOException {
        String named = contender.isControl() ? scenario.baseline() : contender.label();
        WireTap tap = new WireTap();
        try (WireProxy proxy = WireProxy.watching(server.access().database(), tap);
                Client client = contender
                        .load()
                        .open(
                                proxy.database(),
                                server.access()
                                        .options(
                                                scenario.settings(),
                                                busiest(scenario).pool(),
                                                contender.wireOptions()))) {
            return new Observer(scenario, server, client, tap).observe(contender.label(), reading);
        } catch (IllegalArgumentException e) {
            throw new BadInputException(named + ": " + e.getMessage(), e);
        } catch (DatabaseException | LoadException | LinkageError e) {
            if (contender.spec().version() != null) {
                throw new BadInputException(
                        named + ": this release does not work with its adapter or this server (" + e.getMessage()
                                + "). Choose one nearer to the built-in release.",
                        e);
            }
            throw new RunException(
                    named + ": " + Printable.oneLine(String.valueOf(e.getMessage())) + remedy(e, server), e);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("It was interrupted.");
        }
    }

    private static Point busiest(Scenario scenario) {
        return Collections.max(scenario.points(), Point.ORDER);
    }

    private static List<Script> scripts(WorkloadServer server) {
        return server.workload() instanceof WorkloadSpec.Scripts own ? own.scripts() : List.of();
    }

    private Observation observe(String label, CountDownLatch reading) throws InterruptedException {
        List<Script> scripts = scripts(server);
        boolean writes = scripts.stream().anyMatch(Script::writes);
        Map<String, List<Rows>> before = readRows();
        Map<String, List<Rows>> beforeWrites = writes ? readRows() : null;
        reading.countDown();
        if (writes && !reading.await(LONGEST_READING.toSeconds(), TimeUnit.SECONDS)) {
            throw new LoadException("Another contender did not finish reading its rows.");
        }
        awaitSilence(tap);
        // Every contender sends the same values, unless they may be written, when each needs its own.
        long seed = Seeds.of(scenario.seed(), writes ? label : "");
        int threads = requireNonNull(busiest(scenario).threads());
        List<Workload.Calls> parts = new ArrayList<>();
        for (WorkloadSpec part : scripts.isEmpty()
                ? List.of(server.workload())
                : scripts.stream().map(WorkloadSpec.Scripts::of).toList()) {
            parts.add(part.build(Seeds.of(seed, parts.size())).calls(threads));
            // A driver refuses here, on this thread, what it cannot run.
            call(parts.get(parts.size() - 1), 1);
        }
        Traffic loaded = load(client, server.workload().build(seed), threads, tap);
        List<Evidence.ScriptTraffic> each = new ArrayList<>();
        Set<String> parameterFormats = new TreeSet<>();
        Set<String> resultFormats = new TreeSet<>();
        for (Workload.Calls calls : parts) {
            call(calls, WATCHED_CALLS);
            settled(tap);
            int count = call(calls, WATCHED_CALLS);
            Traffic alone = settled(tap);
            call(calls, 1);
            parameterFormats.addAll(alone.parameterFormats());
            resultFormats.addAll(alone.resultFormats());
            each.add(new Evidence.ScriptTraffic(
                    scripts.isEmpty() ? "" : scripts.get(each.size()).name(),
                    each(alone.roundTrips(), count),
                    inOrder(settled(tap).latestMessages()),
                    each(alone.bytesSent(), count),
                    each(alone.bytesReceived(), count),
                    each(alone.parses(), count)));
        }
        double sent = mean(each, Evidence.ScriptTraffic::bytesSent);
        double received = mean(each, Evidence.ScriptTraffic::bytesReceived);
        Evidence.Explanation explanation = !tap.isReadable()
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
                        loaded.pipelineDepth(),
                        loaded.backends(),
                        each.size() == 1 ? null : each);
        return new Observation(explanation, before, beforeWrites != null ? beforeWrites : readRows());
    }

    /** A figure for the average call of the mix. */
    private double mean(List<Evidence.ScriptTraffic> each, ToDoubleFunction<Evidence.ScriptTraffic> figure) {
        double[] weights = each.size() == 1
                ? new double[] {1}
                : scripts(server).stream().mapToDouble(Script::weight).toArray();
        return Math.rint(10
                        * new Mean().evaluate(each.stream().mapToDouble(figure).toArray(), weights))
                / 10;
    }

    /** The replies to the same few calls of everything that only reads, by statement. */
    private Map<String, List<Rows>> readRows() {
        Map<String, List<Rows>> replies = new LinkedHashMap<>();
        Client.Blocking recorder = new StatementByStatement(statement -> {
            Rows reply = client.call(statement);
            replies.computeIfAbsent(statement.sql().numbered(), absent -> new ArrayList<>())
                    .add(reply);
            return reply;
        });
        for (WorkloadSpec part : scripts(server).isEmpty()
                ? List.of(server.workload())
                : scripts(server).stream()
                        .filter(script -> !script.writes())
                        .map(WorkloadSpec.Scripts::of)
                        .toList()) {
            Workload.Calls calls = part.build(scenario.seed()).calls(0);
            for (int call = 0; call < CHECKED_CALLS; call++) {
                succeed(calls, recorder);
            }
        }
        return replies;
    }

    /** Makes so many calls, or fewer if they are slow, and gives how many it made. */
    private int call(Workload.Calls calls, int most) {
        int made = 0;
        long end = System.nanoTime() + LONGEST_STEP.toNanos();
        do {
            made += succeed(calls, new Waiting(client));
        } while (made < most && System.nanoTime() < end);
        return made;
    }

    /** Calls until a call succeeds, since the user's scripts may fail now and then by design. It gives how many that took. */
    private static int succeed(Workload.Calls calls, Client.Blocking client) {
        for (int made = 1; ; made++) {
            try {
                if (!calls.accepts(calls.call(client))) {
                    throw new LoadException("It got a wrong reply, so no figure of it can be trusted.");
                }
                return made;
            } catch (DatabaseException e) {
                if (made == Trial.ATTEMPTS
                        || calls.script() == Workload.Calls.NO_SCRIPT
                        || !e.reason().matches("(22|23|40|P0)...")) {
                    throw e;
                }
            }
        }
    }

    /** Either kind of client, as one that waits for each reply. */
    private record Waiting(Client client) implements Client.Blocking {
        @Override
        public Rows execute(Query query) {
            return client.call(query);
        }

        @Override
        public Rows transact(InteractiveTransaction transaction) {
            return client.call(transaction);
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
            List<String> unusual = scripts(server).stream()
                    .flatMap(script -> script.sends().stream())
                    .flatMap(send -> session.columns(Sql.parse(send.sql())).stream())
                    .filter(column -> ValueType.named(column.type()).isEmpty()
                            && !column.type().matches(USUAL_TYPES))
                    .map(column -> "The column " + column.name() + " has the type " + column.type()
                            + ", which not every driver can read: select it as " + column.name() + "::text.")
                    .toList();
            return unusual.isEmpty() ? "" : ". " + String.join(" ", unusual);
        } catch (DatabaseException e) {
            return "";
        }
    }

    private static Traffic load(Client client, Workload workload, int threads, WireTap tap)
            throws InterruptedException {
        try (LoadLoop loop = new LoadLoop(client, workload)) {
            loop.rampUp(threads, Duration.ZERO);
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
