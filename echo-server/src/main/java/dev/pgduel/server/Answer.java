package dev.pgduel.server;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Map;
import org.springframework.web.util.UriUtils;

/** A reply, which is plain text whatever it holds and whatever the request would accept. */
record Answer(int status, String text) {
    static final int LONGEST_VALUE_BYTES = 4_096;
    static final Map<String, String> HEADERS =
            Map.of("Content-Type", "text/plain;charset=UTF-8", "X-Content-Type-Options", "nosniff");
    static final Answer TOO_LONG =
            new Answer(414, "A value may be " + LONGEST_VALUE_BYTES + " bytes of UTF-8 at most. Send a shorter one.");
    static final Answer MALFORMED =
            new Answer(400, "The value is not percent-encoded UTF-8, or holds a NUL, which PostgreSQL text cannot.");

    static Answer echo(String value) {
        return new Answer(200, value);
    }

    static Answer unavailable(String reason) {
        return new Answer(503, "The database is unavailable (" + reason + "). Try again.");
    }

    /** The path's value as an echo, or its refusal. Spring's own path variable drops ";b" and mends bad UTF-8. */
    static Answer toPath(String rawPath) {
        if (rawPath.indexOf('/', 1) >= 0) {
            return new Answer(404, "The only route is /{val}. Write a slash in a value as %2F.");
        }
        try {
            byte[] bytes = UriUtils.decode(rawPath.substring(1), ISO_8859_1).getBytes(ISO_8859_1);
            if (bytes.length > LONGEST_VALUE_BYTES) {
                return TOO_LONG;
            }
            String value = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
            return value.indexOf(0) >= 0 ? MALFORMED : echo(value);
        } catch (CharacterCodingException | IllegalArgumentException e) {
            return MALFORMED;
        }
    }

    boolean isEcho() {
        return status == 200;
    }
}
