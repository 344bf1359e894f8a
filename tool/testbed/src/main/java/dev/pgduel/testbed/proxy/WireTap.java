package dev.pgduel.testbed.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toSet;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows PostgreSQL's protocol on a proxy's connections, and counts what it sees. */
public final class WireTap {
    private static final int MOST_REMEMBERED = 20_000;
    private static final Duration LONGEST_LOGIN = Duration.ofSeconds(5);
    private static final Map<Character, String> FROM_CLIENT = Map.of(
            'P',
            "Parse",
            'B',
            "Bind",
            'D',
            "Describe",
            'E',
            "Execute",
            'S',
            "Sync",
            'H',
            "Flush",
            'C',
            "Close",
            'Q',
            "Query",
            'X',
            "Terminate");
    private static final Map<Character, String> FROM_SERVER = Map.ofEntries(
            Map.entry('1', "ParseComplete"),
            Map.entry('2', "BindComplete"),
            Map.entry('3', "CloseComplete"),
            Map.entry('t', "ParameterDescription"),
            Map.entry('T', "RowDescription"),
            Map.entry('n', "NoData"),
            Map.entry('D', "DataRow"),
            Map.entry('C', "CommandComplete"),
            Map.entry('Z', "ReadyForQuery"),
            Map.entry('E', "Error"),
            Map.entry('N', "Notice"),
            Map.entry('I', "EmptyQuery"),
            Map.entry('s', "PortalSuspended"));

    private final Deque<String> latest = new ArrayDeque<>();
    private final Set<String> parameterFormats = new TreeSet<>();
    private final Set<String> resultFormats = new TreeSet<>();
    /** The connections that have had a request unanswered since the traffic was last taken. */
    private final Set<Conversation> working = new HashSet<>();

    private final Map<Conversation, Long> loginStartNanos = new HashMap<>();
    private long roundTrips;
    private long bytesSent;
    private long bytesReceived;
    private long parses;
    private int depth;
    private boolean readable = true;

    private final boolean logsStatements;
    private final List<StatementLog> logs = new ArrayList<>();
    private final List<Exchange> exchanges = new ArrayList<>();
    private long latestNanos = System.nanoTime();

    /** A tap that only counts. */
    public WireTap() {
        this(false);
    }

    /** A tap that may also keep each statement, until {@link #takeExchanges} is called. */
    public WireTap(boolean logsStatements) {
        this.logsStatements = logsStatements;
    }

    /** Returns the exchanges since the last call, with those whose transactions are still open. */
    public synchronized List<Exchange> takeExchanges() {
        logs.forEach(StatementLog::flush);
        List<Exchange> taken = List.copyOf(exchanges);
        exchanges.clear();
        return taken;
    }

    /** The exchanges that have ended since they were last taken. */
    public synchronized List<Exchange> endedExchanges() {
        return List.copyOf(exchanges);
    }

    /** The time since anything last passed. */
    public synchronized Duration silence() {
        return Duration.ofNanos(System.nanoTime() - latestNanos);
    }

    /** Returns the traffic since the last call. */
    public synchronized Traffic take() {
        Traffic traffic = new Traffic(
                roundTrips,
                List.copyOf(latest),
                bytesSent,
                bytesReceived,
                parses,
                new TreeSet<>(parameterFormats),
                new TreeSet<>(resultFormats),
                depth,
                working.size());
        Stream.of(latest, parameterFormats, resultFormats).forEach(Collection::clear);
        // A slow call is still being worked on in the next stretch, though nothing is sent for it then.
        working.removeIf(conversation -> conversation.depth() == 0);
        roundTrips = 0;
        bytesSent = 0;
        bytesReceived = 0;
        parses = 0;
        depth = working.stream().mapToInt(Conversation::depth).max().orElse(0);
        return traffic;
    }

    /** False once a client has asked for TLS of its own, after which only the bytes can be counted. */
    public synchronized boolean isReadable() {
        return readable;
    }

    /** Whether a connection is logging in. A busy client can be silent for long over its password. */
    public synchronized boolean isLoggingIn() {
        return readable
                && loginStartNanos.values().stream()
                        .anyMatch(start -> System.nanoTime() - start < LONGEST_LOGIN.toNanos());
    }

    synchronized Conversation follow() {
        Conversation conversation = new Conversation();
        loginStartNanos.put(conversation, System.nanoTime());
        if (logsStatements) {
            logs.add(conversation.log);
        }
        return conversation;
    }

    /** One connection. */
    final class Conversation {
        private final Frames fromClient = new Frames(true, this::sent);
        private final Frames fromServer = new Frames(false, this::received);
        private final StatementLog log = new StatementLog(exchanges::add);
        private int unanswered;

        /** A Flush asks for a reply as a Sync does, but the reply has no end mark. Paging through rows sends one for each page. */
        private boolean flushed;

        /** Some drivers send BEGIN together with the first statement, which is no second request in flight. */
        private boolean beginning;

        private int depth() {
            return Math.max(unanswered > 0 || flushed ? 1 : 0, unanswered - (beginning ? 1 : 0));
        }

        void pass(boolean toServer, byte[] bytes, int length) {
            synchronized (WireTap.this) {
                latestNanos = System.nanoTime();
                bytesSent += toServer ? length : 0;
                bytesReceived += toServer ? 0 : length;
                if (readable) {
                    (toServer ? fromClient : fromServer).accept(bytes, length);
                }
            }
        }

        private void sent(char type, ByteBuffer body) {
            if (type == 0 && body.remaining() == Integer.BYTES && body.getInt(0) == UpstreamTls.SSL_REQUEST) {
                readable = false;
            }
            if (logsStatements) {
                log.sent(type, body.duplicate(), (type == 'S' || type == 'Q' || type == 'H') && depth() == 0);
            }
            remember("> " + FROM_CLIENT.getOrDefault(type, "other"));
            // A Query is parsed every time, but one that only begins or ends a transaction is not the statement.
            String query = type == 'Q' ? UTF_8.decode(body).toString() : "";
            parses += type == 'P'
                            || (type == 'Q' && !query.matches("(?is)(begin|set transaction|commit|rollback|\\x00).*"))
                    ? 1
                    : 0;
            if (type == 'B') {
                formats(body);
            } else if (type == 'S' || type == 'Q' || type == 'H') {
                roundTrips += depth() == 0 ? 1 : 0;
                flushed |= type == 'H';
                unanswered += type == 'H' ? 0 : 1;
                beginning |= query.matches("(?is)begin.*");
                depth = Math.max(depth, depth());
                working.add(this);
            }
        }

        private void received(char type, ByteBuffer body) {
            if (logsStatements) {
                log.received(type, body);
            }
            remember("< " + FROM_SERVER.getOrDefault(type, "other"));
            flushed = false;
            if (type == 'Z') {
                beginning = false;
                unanswered = Math.max(0, unanswered - 1);
                loginStartNanos.remove(this);
            }
        }
    }

    private void remember(String message) {
        latest.add(message);
        if (latest.size() > MOST_REMEMBERED) {
            latest.remove();
        }
    }

    /** A Bind is two names, the parameters' formats, the parameters, and the results' formats. */
    private void formats(ByteBuffer bind) {
        try {
            for (int names = 0; names < 2; ) {
                names += bind.get() == 0 ? 1 : 0;
            }
            Set<String> ofParameters = codes(bind);
            int parameters = bind.getShort();
            for (int i = 0; i < parameters; i++) {
                int length = bind.getInt();
                bind.position(bind.position() + Math.max(length, 0));
            }
            parameterFormats.addAll(parameters == 0 ? Set.of() : ofParameters);
            resultFormats.addAll(codes(bind));
        } catch (BufferUnderflowException | IllegalArgumentException e) {
            // Only the start of a huge message is kept, so this one's formats are not known.
        }
    }

    private static Set<String> codes(ByteBuffer bind) {
        int count = bind.getShort();
        return count == 0
                ? Set.of("text")
                : IntStream.range(0, count)
                        .mapToObj(i -> bind.getShort() == 0 ? "text" : "binary")
                        .collect(toSet());
    }
}
