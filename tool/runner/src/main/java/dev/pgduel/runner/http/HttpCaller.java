package dev.pgduel.runner.http;

import dev.pgduel.api.DatabaseException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.HttpClientResponseHandler;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Sends requests to one server on kept-alive connections, and never repeats or redirects one. */
public final class HttpCaller implements AutoCloseable {
    private static final Timeout DEADLINE = Timeout.ofSeconds(20);

    /** No common server closes an idle connection sooner than after 5 s. */
    private static final TimeValue LONGEST_REST = TimeValue.ofSeconds(4);

    private volatile boolean wasRefused;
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

    /** Sends a request, and throws {@link HttpFailure} if it gets no reply. */
    public <T> T send(ClassicHttpRequest request, HttpClientResponseHandler<T> reader) {
        try {
            return requester.execute(server, request, DEADLINE, HttpCoreContext.create(), reader);
        } catch (SocketTimeoutException e) {
            throw new HttpFailure(DatabaseException.DEADLINE, "No reply came within " + DEADLINE.toSeconds() + " s");
        } catch (ConnectException | UnknownHostException e) {
            wasRefused = true;
            throw new HttpFailure(DatabaseException.CONNECTION, "No server answers at " + server.toHostString());
        } catch (IOException | HttpException e) {
            // The exception's own message may quote the reply.
            throw new HttpFailure(DatabaseException.CONNECTION, e.getClass().getSimpleName());
        }
    }

    /** Whether some request has found no server to connect to. */
    boolean wasRefused() {
        return wasRefused;
    }

    /** Closes the connections that have been idle long enough for the server to have closed them. */
    void closeIdle() {
        requester.closeIdle(LONGEST_REST);
    }

    @Override
    public void close() {
        requester.close(CloseMode.IMMEDIATE);
    }
}
