package dev.pgduel.engine.explain;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.engine.server.WorkloadServer;
import dev.pgduel.format.Evidence;
import dev.pgduel.format.Manifest;
import dev.pgduel.format.Point;
import dev.pgduel.format.text.Printable;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.load.LoadException;
import dev.pgduel.harness.load.LoadLoop;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.testbed.proxy.Traffic;
import dev.pgduel.testbed.proxy.WireProxy;
import dev.pgduel.testbed.proxy.WireTap;
import java.io.InterruptedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;

/**
 * One contender, watched through the proxy. Nothing here is timed, so it runs in pgduel's own JVM.
 *
 * @param replies its replies to the same few calls, before and after the rest
 */
public record Observation(Evidence.Explanation explanation, List<List<Rows>> replies) {
    private static final int CHECKED_CALLS = 5;
    private static final String UNIQUE_VIOLATION = "23505";
    private static final String USUAL_TYPES =
            "bool|int[248]|(small|big)?serial|float[48]|numeric|text|varchar|bpchar|name|uuid|date|timestamp(tz)?|bytea|jsonb?";
    private static final int WATCHED_CALLS = 30;
    /** A slow query gets fewer calls. */
    private static final Duration LONGEST_STEP = Duration.ofSeconds(2);
    /** A library may answer its caller before the server's last message has passed. */
    private static final Duration TRAILING = Duration.ofMillis(50);

    private static final Duration SILENCE = Duration.ofMillis(250);
    private static final Duration LONGEST_FILL = Duration.ofSeconds(30);

    public static Observation of(Contender contender, Scenario scenario, WorkloadServer server)
            throws InterruptedIOException {
        String label = contender.label();
        String named = label.equals(Manifest.CONTROL) ? scenario.baseline() : label;

        Point busiest = Collections.max(scenario.points(), Point.ORDER);
        WireTap tap = new WireTap();
        try (WireProxy proxy = WireProxy.watching(server.access().database(), tap);
                Client client = DriverLoader.isolated(contender.jars())
                        .open(
                                proxy.database(),
                                server.access()
                                        .options(scenario.settings(), busiest.pool(), contender.wireOptions()))) {
            // Every contender sends the same values, unless they may be written, when each needs its own.
            Workload own = server.workload()
                    .build(Seeds.of(scenario.seed(), scenario.workload().mayWrite() ? label : ""));
            Supplier<List<Rows>> check = () -> scenario.workload().mayWrite()
                    ? List.of()
                    : call(client, server.workload().build(scenario.seed()).calls(0), CHECKED_CALLS, false);
            List<Rows> before = check.get();
            awaitSilence(tap);
            Traffic loaded = load(client, own, requireNonNull(busiest.threads()), tap);
            Workload.Calls calls = own.calls(requireNonNull(busiest.threads()));
            call(client, calls, WATCHED_CALLS, true);
            settled(tap);
            int count = call(client, calls, WATCHED_CALLS, true).size();
            Traffic alone = settled(tap);
            call(client, calls, 1, true);
            Evidence.Explanation explanation = !tap.isReadable()
                    ? Evidence.Explanation.unread(
                            label, each(alone.bytesSent(), count), each(alone.bytesReceived(), count))
                    : new Evidence.Explanation(
                            label,
                            each(alone.roundTrips(), count),
                            inOrder(settled(tap).latestMessages()),
                            each(alone.bytesSent(), count),
                            each(alone.bytesReceived(), count),
                            each(alone.parses(), count),
                            String.join(" and ", alone.parameterFormats()),
                            alone.resultFormats().isEmpty() ? "text" : String.join(" and ", alone.resultFormats()),
                            loaded.pipelineDepth(),
                            loaded.backends());
            return new Observation(explanation, List.of(before, check.get()));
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
                    named + ": " + Printable.oneLine(String.valueOf(e.getMessage())) + remedy(e, scenario, server), e);
        } catch (InterruptedException e) {
            throw new InterruptedIOException("It was interrupted.");
        }
    }

    private static String remedy(Throwable failure, Scenario scenario, WorkloadServer server) {
        String reason = failure instanceof DatabaseException refusal ? refusal.reason() : "";
        if (reason.equals(UNIQUE_VIOLATION)) {
            return ". The same --seed makes the same keys: give another, or empty the table.";
        }
        Sql sql = scenario.workload().sql();
        // An SQLSTATE means that the server refused, except those that a driver gives a value that it cannot decode.
        if (sql == null || reason.matches("(?!08|22003)[0-9A-Z]{5}")) {
            return "";
        }
        try (ServerSession session = ServerSession.open(server.access().database())) {
            List<String> unusual = session.columnTypes(sql).entrySet().stream()
                    .filter(column -> !column.getValue().matches(USUAL_TYPES))
                    .map(column -> "The column " + column.getKey() + " has the type " + column.getValue()
                            + ", which not every driver can read: select it as " + column.getKey() + "::text.")
                    .toList();
            return unusual.isEmpty() ? "" : ". " + String.join(" ", unusual);
        } catch (DatabaseException e) {
            return "";
        }
    }

    private static List<Rows> call(Client client, Workload.Calls calls, int most, boolean mayStopEarly) {
        List<Rows> replies = new ArrayList<>();
        long end = System.nanoTime() + LONGEST_STEP.toNanos();
        do {
            Rows rows = client.call(calls.next());
            if (!calls.accepts(rows)) {
                throw new LoadException("It got a wrong reply, so no figure of it can be trusted.");
            }
            replies.add(rows);
        } while (replies.size() < most && !(mayStopEarly && System.nanoTime() > end));
        return replies;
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
