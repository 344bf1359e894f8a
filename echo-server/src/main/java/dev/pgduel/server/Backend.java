package dev.pgduel.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Setup;
import dev.pgduel.api.adapter.QueuedClient;
import dev.pgduel.harness.catalog.BuiltIn;
import dev.pgduel.harness.catalog.DriverLoader;
import dev.pgduel.harness.workload.Handicap;
import java.io.File;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** The contender's client, behind a limit on the requests that may wait for it. */
@Component
final class Backend implements DisposableBean {
    private final ServedContender contender;
    private final @Nullable Client client;
    private final int maxInFlight;
    private final AtomicInteger inFlight = new AtomicInteger();

    Backend(EchoProperties properties, Environment environment) {
        contender = ServedContender.of(environment);
        maxInFlight = properties.maxInFlight();
        BuiltIn builtIn = contender.builtIn();
        client = builtIn == null ? null : open(builtIn, properties, environment);
    }

    private Client open(BuiltIn builtIn, EchoProperties properties, Environment environment) {
        if (properties.db() == null) {
            throw new BadInputException(
                    "No database is set. Give --pgduel.db=postgres://user@host:port/name with PGPASSWORD,"
                            + " or run pgduel serve, which starts a private one.");
        }
        // pgduel names the jars itself where it has fetched another release.
        String named = environment.getProperty("pgduel.jars");
        List<Path> jars = named == null
                ? builtIn.jars()
                : Arrays.stream(named.split(File.pathSeparator, -1))
                        .map(Path::of)
                        .toList();
        Client opened = DriverLoader.over(jars, builtIn.driver(), Backend.class.getClassLoader())
                .open(
                        Database.parse(properties.db()),
                        new Options(
                                properties.settings(),
                                properties.pool(),
                                properties.deadline(),
                                contender.options(),
                                properties.namedStatements()));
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

    /** Answers a request for a raw path. It blocks only on MVC with a blocking driver, and its stage never fails. */
    CompletableFuture<Answer> answer(String rawPath) {
        Answer decoded = Answer.toPath(rawPath);
        Handicap.burn(contender.handicap());
        if (client == null || !decoded.isEcho()) {
            return CompletableFuture.completedFuture(decoded);
        }
        if (inFlight.incrementAndGet() > maxInFlight) {
            inFlight.decrementAndGet();
            return CompletableFuture.completedFuture(Answer.unavailable(maxInFlight + " requests are already waiting"));
        }
        return client.echo(decoded.text()).handle(this::ended).toCompletableFuture();
    }

    private Answer ended(@Nullable String reply, @Nullable Throwable failure) {
        inFlight.decrementAndGet();
        if (reply != null) {
            return Answer.echo(reply);
        }
        Throwable cause = failure instanceof CompletionException ? failure.getCause() : failure;
        return Answer.unavailable(cause instanceof DatabaseException refusal ? refusal.reason() : "fault");
    }

    @Override
    public void destroy() {
        if (client != null) {
            client.close();
        }
    }
}
