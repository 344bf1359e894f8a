package dev.pgduel.testbed.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Sql;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Follows the statements of one connection, and gathers them into {@link Exchange}s.
 *
 * <p>The server's replies do not name their statements, but they come in order. So each {@code Execute}, {@code Query} and
 * {@code Sync} joins a queue, and a reply belongs to its head. An exchange ends when the server reports no open transaction.
 * A pool's check of a connection is an empty query, and makes no exchange.
 */
final class StatementLog {
    private static final Pattern WRITE = Pattern.compile("(?:INSERT \\d+|UPDATE|DELETE|MERGE|COPY) (\\d+)");
    private static final Pattern CONTROL =
            Pattern.compile("(?i)(BEGIN|START TRANSACTION|COMMIT|ROLLBACK|SAVEPOINT|RELEASE)\\b.*");
    private static final int LONGEST_TEXT = 2_000;

    /** A message that awaits its reply. Only the first {@code Execute} of a portal counts as a statement. */
    private record Awaited(char type, String sql, boolean counts) {}

    private final Consumer<Exchange> ended;
    private final Map<String, String> prepared = new HashMap<>();
    private final Map<String, String> unopenedPortals = new HashMap<>();
    private final Deque<Awaited> awaited = new ArrayDeque<>();
    private final List<String> statements = new ArrayList<>();
    private boolean didWork;
    private long roundTrips;
    private long rowsRead;
    private long rowsWritten;
    private long waitedNanos;
    private long tripStartNanos;

    StatementLog(Consumer<Exchange> ended) {
        this.ended = ended;
    }

    void sent(char type, ByteBuffer body, boolean beginsRoundTrip) {
        if (beginsRoundTrip) {
            roundTrips++;
            tripStartNanos = System.nanoTime();
        }
        switch (type) {
            case 'P' -> prepared.put(text(body), withoutLiterals(text(body)));
            case 'B' -> unopenedPortals.put(text(body), prepared.getOrDefault(text(body), ""));
            case 'E' -> {
                String sql = unopenedPortals.remove(text(body));
                awaited.add(new Awaited(type, requireNonNullElse(sql, ""), sql != null));
            }
            case 'Q' -> awaited.add(new Awaited(type, withoutLiterals(text(body)), true));
            case 'S' -> awaited.add(new Awaited(type, "", false));
            default -> {}
        }
    }

    void received(char type, ByteBuffer body) {
        if (tripStartNanos != 0) {
            waitedNanos += System.nanoTime() - tripStartNanos;
            tripStartNanos = 0;
        }
        rowsRead += type == 'D' ? 1 : 0;
        if (type == 'C' || type == 's' || type == 'I') {
            complete(type, type == 'C' ? text(body) : "");
        } else if (type == 'E') {
            fail();
        } else if (type == 'Z') {
            // After an error the server skips to the next Sync.
            Awaited skipped = awaited.poll();
            while (skipped != null && skipped.type == 'E') {
                skipped = awaited.poll();
            }
            if (body.hasRemaining() && body.get() == 'I') {
                flush();
            }
        }
    }

    private void complete(char type, String tag) {
        Awaited head = awaited.peek();
        if (head == null) {
            return;
        }
        if (head.type == 'E') {
            awaited.remove();
        }
        didWork |= type != 'I';
        if (type != 'I' && head.counts && !CONTROL.matcher(tag).matches()) {
            statements.add(head.sql);
        }
        Matcher write = WRITE.matcher(tag);
        rowsWritten += write.matches() ? Long.parseLong(write.group(1)) : 0;
    }

    /** A statement that fails was sent and waited for, so it counts. It has no tag, so its text says what it is. */
    private void fail() {
        Awaited head = awaited.peek();
        didWork |= head != null;
        if (head != null && head.counts && !CONTROL.matcher(head.sql).matches()) {
            statements.add(head.sql);
        }
    }

    /** Ends the current exchange, even if its transaction is still open. */
    void flush() {
        if (didWork) {
            ended.accept(new Exchange(List.copyOf(statements), roundTrips, rowsRead, rowsWritten, waitedNanos));
        }
        statements.clear();
        didWork = false;
        roundTrips = 0;
        rowsRead = 0;
        rowsWritten = 0;
        waitedNanos = 0;
    }

    private static String text(ByteBuffer body) {
        int start = body.position();
        int length = 0;
        while (body.hasRemaining() && body.get() != 0) {
            length++;
        }
        return UTF_8.decode(body.slice(start, length)).toString();
    }

    /** A literal or a comment may hold the user's data, and a statement is stored. */
    static String withoutLiterals(String sql) {
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at < sql.length() && plain.length() < LONGEST_TEXT; ) {
            String token = Sql.tokenAt(sql, at);
            at += token.length();
            if (token.equals("'")) {
                break;
            }
            plain.append(
                    token.startsWith("--") || token.startsWith("/*")
                            ? " "
                            : token.matches("(?s)[^\"]?&?'.*|\\$.+") ? "?" : token);
        }
        return plain.toString()
                .replaceAll("(?<![\\w\"])\\$?\\d[\\w.]*", "?")
                .replaceAll("\\s+", " ")
                .strip();
    }
}
