package dev.pgduel.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Setup;
import dev.pgduel.api.adapter.QueuedClient;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.link.StatusFile;
import dev.pgduel.harness.meter.ReplyCounts;
import dev.pgduel.harness.workload.Handicap;
import dev.pgduel.harness.workload.ReadOnlyGuard;
import dev.pgduel.harness.workload.ScriptCounts;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadFile;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The contender's client, behind a limit on the requests that may wait for it. */
@Component
final class Backend implements DisposableBean {
    private final ServedContender contender;
    private final @Nullable Client client;
    private final int maxInFlight;
    private final @Nullable ServedWorkload workload;
    private final AtomicInteger inFlight = new AtomicInteger();
    private final Map<String, Long> refusals = new ConcurrentHashMap<>();
    private final ReplyCounts replies = new ReplyCounts();

    Backend(EchoProperties properties, Environment environment) {
        contender = ServedContender.of(environment);
        maxInFlight = properties.maxInFlight();
        Workload calls = properties.workload() == null ? null : WorkloadFile.read(Path.of(properties.workload()));
        workload = calls == null ? null : new ServedWorkload(calls);
        String driver = contender.driver();
        client = driver == null ? null : open(driver, properties, calls);
    }

    private Client open(String driver, EchoProperties properties, @Nullable Workload calls) {
        if (properties.db() == null) {
            throw new BadInputException(
                    "No database is set. Give --pgduel.db=postgres://user@host:port/name with PGPASSWORD,"
                            + " or run pgduel serve, which starts a private one.");
        }
        Database database = Database.parse(properties.db());
        Client opened = DriverLoader.over(contender.jars(), driver, Backend.class.getClassLoader())
                .open(
                        database,
                        new Options(
                                properties.settings(),
                                properties.pool(),
                                properties.deadline(),
                                contender.options(),
                                properties.namedStatements()));
        if (calls != null) {
            calls.suit(opened);
            if (database.isReadOnly()) {
                ReadOnlyGuard.check(opened, calls);
            }
        }
        return opened instanceof Client.Blocking blocking && !contender.mvc()
                ? new QueuedClient(blocking, properties.deadline())
                : opened;
    }

    ServedContender contender() {
        return contender;
    }

    Setup setup() {
        return client == null ? new Setup(0, false, Map.of()) : client.setup();
    }

    /** The requests so far that got a 503, by cause. */
    Map<String, Long> refusals() {
        return Map.copyOf(refusals);
    }

    List<ScriptCounts> scripts() {
        return workload == null ? List.of() : workload.counts();
    }

    ReplyCounts replies() {
        return replies;
    }

    /** Answers a request for a raw path. It blocks only on MVC with a blocking driver, and its stage never fails. */
    CompletableFuture<Answer> answer(String rawPath) {
        return answer(rawPath, workload);
    }

    /** An echo whatever the workload is, since a health check must not write. */
    CompletableFuture<Answer> probe() {
        return answer("/health", null);
    }

    private CompletableFuture<Answer> answer(String rawPath, @Nullable ServedWorkload work) {
        Answer decoded = Answer.toPath(rawPath);
        Handicap.burn(contender.handicap());
        if (client == null || !decoded.isEcho()) {
            replies.add(System.currentTimeMillis());
            return CompletableFuture.completedFuture(decoded);
        }
        if (inFlight.incrementAndGet() > maxInFlight) {
            inFlight.decrementAndGet();
            return CompletableFuture.completedFuture(
                    refuse(maxInFlight + " requests are already waiting", "raise pgduel.max-in-flight"));
        }
        return (work == null ? client.echo(decoded.text()) : work.call(client, decoded.text()))
                .handle(this::ended)
                .toCompletableFuture();
    }

    /** Only the first refusal of each cause is logged, so that an outage does not fill the disk. */
    private Answer refuse(String reason, String detail) {
        if (refusals.merge(reason, 1L, Long::sum) == 1) {
            LoggerFactory.getLogger(EchoServer.class).warn("The first 503 for this cause: {} ({})", reason, detail);
        }
        return Answer.unavailable(reason);
    }

    private Answer ended(@Nullable String reply, @Nullable Throwable failure) {
        inFlight.decrementAndGet();
        replies.add(System.currentTimeMillis());
        if (reply != null) {
            return Answer.echo(reply);
        }
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return refuse(cause instanceof DatabaseException refusal ? refusal.reason() : "fault", String.valueOf(cause));
    }

    @Override
    public void destroy() {
        if (client != null) {
            client.close();
        }
        if (workload != null) {
            StatusFile.tell(
                    StatusFile.Field.WRITING_CALLS,
                    Long.toString(
                            scripts().stream().mapToLong(ScriptCounts::writing).sum()));
        }
    }
}
