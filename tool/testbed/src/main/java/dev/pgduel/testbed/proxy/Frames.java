package dev.pgduel.testbed.proxy;

import java.nio.ByteBuffer;
import java.util.function.BiConsumer;

/** Cuts one direction of PostgreSQL's protocol into messages, keeping only the start of each. */
final class Frames {
    /** Enough for the formats at both ends of any Bind that is not carrying a huge value. */
    private static final int MOST_KEPT = 1 << 20;

    private final BiConsumer<Character, ByteBuffer> messages;
    private final ByteBuffer header = ByteBuffer.allocate(5);
    private ByteBuffer body = ByteBuffer.allocate(0);
    private long missing;

    /** A client's first message has no type, so it is given the type 0. */
    Frames(boolean fromClient, BiConsumer<Character, ByteBuffer> messages) {
        this.messages = messages;
        if (fromClient) {
            header.put((byte) 0);
        }
    }

    void accept(byte[] bytes, int length) {
        for (int at = 0; at < length; ) {
            if (header.hasRemaining()) {
                header.put(bytes[at++]);
                if (header.hasRemaining()) {
                    continue;
                }
                missing = Math.max(0, header.getInt(1) - 4L);
                body = ByteBuffer.allocate((int) Math.min(missing, MOST_KEPT));
            }
            int taken = (int) Math.min(missing, length - at);
            body.put(bytes, at, Math.min(taken, body.remaining()));
            at += taken;
            missing -= taken;
            if (missing == 0) {
                messages.accept((char) header.get(0), body.flip());
                header.clear();
            }
        }
    }
}
