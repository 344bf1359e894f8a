package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Setup;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.io.entity.EntityUtils;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/**
 * Sends requests to one server on kept-alive connections, and never repeats or redirects one. To the load loop it is a blocking
 * driver, whose echo is a GET.
 */
public final class HttpCaller implements Client.Blocking {

    private static final Timeout DEADLINE = Timeout.ofSeconds(20);

    /** No common server closes an idle connection sooner than after 5 s. */
    private static final TimeValue LONGEST_REST = TimeValue.ofSeconds(4);

    private static final int LONGEST_ECHO = 1_000;

    /** How the echo server names the cause of a 503. */
    private static final Pattern CAUSE = Pattern.compile("unavailable \\(([\\w -]+)\\)");

    private final HttpHost server;
    private final HttpRequester requester = RequesterBootstrap.bootstrap()
            .setSocketConfig(SocketConfig.custom()
                    .setSoTimeout(DEADLINE)
                    .setTcpNoDelay(true)
                    .build())
            .setMaxTotal(Integer.MAX_VALUE)
            .setDefaultMaxPerRoute(Integer.MAX_VALUE)
            .create();

    public HttpCaller(String host, int port) {
        server = new HttpHost("http", host, port);
    }

    public ClassicHttpRequest request(String method, String path) {
        return new BasicClassicHttpRequest(method, server, path);
    }

    /** A request that gets no reply fails as a call to a database does. */
    public <T> T send(ClassicHttpRequest request, HttpClientResponseHandler<T> reader) {
        try {
            return requester.execute(server, request, DEADLINE, HttpCoreContext.create(), reader);
        } catch (SocketTimeoutException e) {
            throw new DatabaseException(
                    DatabaseException.DEADLINE, "No reply came within " + DEADLINE.toSeconds() + " s", e);
        } catch (ConnectException | UnknownHostException e) {
            throw new DatabaseException(
                    DatabaseException.CONNECTION, "No server answers at " + server.toHostString(), e);
        } catch (IOException | HttpException e) {
            // The exception's own message may quote the reply.
            throw new DatabaseException(
                    DatabaseException.CONNECTION, e.getClass().getSimpleName(), e);
        }
    }

    @Override
    public Rows execute(Query query) {
        return send(request("GET", "/" + ((Query.Statement) query).values().get(0)), reply -> {
            String body = reply.getEntity() == null ? "" : EntityUtils.toString(reply.getEntity(), UTF_8, LONGEST_ECHO);
            if (reply.getCode() == 200) {
                return new Rows(1, List.of(body));
            }
            Matcher cause = CAUSE.matcher(body);
            throw new DatabaseException(
                    "HTTP " + reply.getCode() + (cause.find() ? " (" + cause.group(1) + ")" : ""), "", null);
        });
    }

    /** Closes the connections that have been idle long enough for the server to have closed them. */
    void closeIdle() {
        requester.closeIdle(LONGEST_REST);
    }

    /** Forgets the connections to a server that has been restarted. */
    public void closeAll() {
        requester.closeIdle(TimeValue.ZERO_MILLISECONDS);
    }

    @Override
    public Setup setup() {
        return new Setup(0, false, Map.of());
    }

    @Override
    public void close() {
        requester.close(CloseMode.IMMEDIATE);
    }
}
