package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.DatabaseException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.HttpHost;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.impl.bootstrap.HttpRequester;
import org.apache.hc.core5.http.impl.bootstrap.RequesterBootstrap;
import org.apache.hc.core5.http.io.EofSensorInputStream;
import org.apache.hc.core5.http.io.SocketConfig;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.HttpProcessorBuilder;
import org.apache.hc.core5.http.protocol.RequestConnControl;
import org.apache.hc.core5.http.protocol.RequestContent;
import org.apache.hc.core5.http.protocol.RequestTargetHost;
import org.apache.hc.core5.http.protocol.RequestUserAgent;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;

/** Sends requests to one server on kept-alive connections, and never repeats or redirects one. */
public final class HttpCaller implements AutoCloseable {
    private static final Timeout DEADLINE = Timeout.ofSeconds(20);

    /** No common server closes an idle connection sooner than after 5 s. */
    private static final TimeValue LONGEST_REST = TimeValue.ofSeconds(4);

    private static final int MOST_KEPT_BYTES = 16 << 20;

    /** A reply, with its body if that was asked for. */
    public record Reply(HttpResponse head, String body, long bytes) {
        public int status() {
            return head.getCode();
        }
    }

    private volatile boolean wasRefused;
    private final HttpHost server;
    private final HttpRequester requester = RequesterBootstrap.bootstrap()
            .setSocketConfig(SocketConfig.custom()
                    .setSoTimeout(DEADLINE)
                    .setTcpNoDelay(true)
                    .build())
            // The library's own list would add "Expect: 100-continue", which no editor sends and which costs a round
            // trip.
            .setHttpProcessor(HttpProcessorBuilder.create()
                    .addAll(
                            new RequestContent(),
                            new RequestTargetHost(),
                            new RequestConnControl(),
                            new RequestUserAgent("pgduel"))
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
    public Reply send(ClassicHttpRequest request, boolean keepsBody) {
        long giveUp = System.nanoTime() + DEADLINE.toNanoseconds();
        try {
            return requester.execute(
                    server, request, DEADLINE, HttpCoreContext.create(), reply -> read(reply, keepsBody, giveUp));
        } catch (SocketTimeoutException e) {
            throw new HttpFailure(
                    DatabaseException.DEADLINE, "No whole reply came within " + DEADLINE.toSeconds() + " s");
        } catch (ConnectException | UnknownHostException e) {
            wasRefused = true;
            throw new HttpFailure(DatabaseException.CONNECTION, "No server answers at " + server.toHostString());
        } catch (IOException | HttpException e) {
            // The exception's own message may quote the reply.
            throw new HttpFailure(DatabaseException.CONNECTION, e.getClass().getSimpleName());
        }
    }

    private static Reply read(ClassicHttpResponse reply, boolean keepsBody, long giveUp) throws IOException {
        HttpEntity entity = reply.getEntity();
        if (entity == null) {
            return new Reply(reply, "", 0);
        }
        long bytes = 0;
        InputStream body = entity.getContent();
        ByteArrayOutputStream kept = new ByteArrayOutputStream();
        byte[] buffer = new byte[4_096];
        try {
            for (int count = body.read(buffer); count >= 0; count = body.read(buffer)) {
                bytes += count;
                kept.write(buffer, 0, keepsBody && kept.size() < MOST_KEPT_BYTES ? count : 0);
                if (System.nanoTime() > giveUp) {
                    throw new SocketTimeoutException();
                }
            }
        } catch (IOException e) {
            // Closing the stream would read on to the end of the reply, which may have none.
            ((EofSensorInputStream) body).abort();
            throw e;
        }
        return new Reply(reply, kept.toString(UTF_8), bytes);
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
