package dev.pgduel.harness.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.security.MessageDigest;
import java.time.Duration;

/** A loopback connection that carries orders one way and replies the other. */
public final class Link implements Closeable {
    /** The variable that tells a fork where to connect, and the token that it proves itself with. */
    public static final String VARIABLE = "PGDUEL_LINK";

    /** The time that a fork has to send its token. It is long, since a fork on a busy machine may stall, and it connects only once. */
    private static final int HANDSHAKE_MILLIS = 30_000;

    private final Socket socket;
    private final ObjectOutputStream out;
    private final BufferedInputStream bytes;
    private final ObjectInputStream in;

    private Link(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        out = new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
        out.flush();
        bytes = new BufferedInputStream(socket.getInputStream());
        in = new ObjectInputStream(bytes);
    }

    /** Connects a fork to the pgduel that started it. */
    public static Link connect() throws IOException {
        String address = System.getenv(VARIABLE);
        if (address == null) {
            throw new BadInputException(
                    "Only pgduel jmh can drive this benchmark. Under plain JMH, run EchoBenchmark.");
        }
        String[] portAndToken = address.split(":", 2);
        Socket socket = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(portAndToken[0]));
        socket.getOutputStream().write(portAndToken[1].getBytes(UTF_8));
        return new Link(socket);
    }

    /** Accepts a fork's connection in pgduel. Nothing is deserialised from a caller that lacks the token. */
    public static Link accept(ServerSocket listener, String token) throws IOException {
        while (true) {
            Socket socket = listener.accept();
            socket.setSoTimeout(HANDSHAKE_MILLIS);
            byte[] expected = token.getBytes(UTF_8);
            try {
                if (MessageDigest.isEqual(expected, socket.getInputStream().readNBytes(expected.length))) {
                    return new Link(socket);
                }
            } catch (SocketTimeoutException e) {
                socket.close();
                throw e;
            }
            socket.close();
        }
    }

    public synchronized void send(Serializable message) throws IOException {
        Messages.write(out, message);
        out.flush();
    }

    /** Whether a message begins, or the other end goes, within a time. Unlike a late {@link #receive}, it leaves the link usable. */
    public boolean await(Duration time) throws IOException {
        socket.setSoTimeout((int) time.toMillis());
        bytes.mark(1);
        try {
            bytes.read();
            bytes.reset();
            return true;
        } catch (SocketTimeoutException e) {
            return false;
        }
    }

    /** Waits for a message. A deadline of zero lasts as long as the other end does. */
    public <T> T receive(Class<T> type, Duration deadline) throws IOException {
        socket.setSoTimeout((int) deadline.toMillis());
        try {
            return type.cast(Messages.read(in));
        } catch (ClassNotFoundException e) {
            throw new IOException("The fork and pgduel come from different builds", e);
        }
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
