package dev.pgduel.testbed.proxy;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Feeds the tap messages as the chapter "Message Formats" of PostgreSQL's manual lays them out. */
class WireTapTest {
    private final WireTap tap = new WireTap();
    private final WireTap.Conversation connection = tap.follow();

    private static byte[] message(char type, String body) {
        return ByteBuffer.allocate(5 + body.length())
                .put((byte) type)
                .putInt(4 + body.length())
                .put(body.getBytes(ISO_8859_1))
                .array();
    }

    /** Passes the messages a byte at a time, since a network may cut them anywhere. */
    private void pass(boolean toServer, byte[]... messages) {
        for (byte[] message : messages) {
            for (byte each : message) {
                connection.pass(toServer, new byte[] {each}, 1);
            }
        }
    }

    private void logIn() {
        pass(true, ByteBuffer.allocate(9).putInt(9).putInt(3 << 16).array());
        assertThat(tap.isLoggingIn()).isTrue();
        pass(false, message('Z', "I"));
        assertThat(tap.isLoggingIn()).isFalse();
        tap.take();
    }

    @Test
    void aPreparedCallIsOneRoundTripWithItsFormatsAndBytes() {
        logIn();
        // Two empty names, one binary parameter of one byte, and no format for the results.
        pass(
                true,
                message('P', "\0select $1\0\0\0"),
                message('B', "\0\0\0\1\0\1\0\1\0\0\0\1x\0\0"),
                message('E', "\0\0\0\0\0"),
                message('S', ""));
        pass(false, message('C', "SELECT 1\0"), message('Z', "I"));
        Traffic traffic = tap.take();

        assertThat(traffic.latestMessages())
                .containsExactly("> Parse", "> Bind", "> Execute", "> Sync", "< CommandComplete", "< ReadyForQuery");
        assertThat(List.of(traffic.roundTrips(), traffic.parses(), traffic.bytesSent(), traffic.bytesReceived()))
                .containsExactly(1L, 1L, 18L + 20 + 10 + 5, 14L + 6);
        assertThat(traffic.parameterFormats()).containsExactly("binary");
        assertThat(traffic.resultFormats()).containsExactly("text");
        assertThat(tap.take().roundTrips()).isZero();
    }

    @Test
    void requestsThatDoNotWaitForEachOtherAreOneRoundTrip() {
        logIn();
        pass(true, message('S', ""), message('S', ""), message('S', ""));

        assertThat(tap.take())
                .extracting(Traffic::roundTrips, Traffic::pipelineDepth, Traffic::backends)
                .containsExactly(1L, 3, 1);
    }

    @Test
    void aBeginThatGoesWithItsFirstStatementIsNeitherAParseNorAPipeline() {
        logIn();
        pass(true, message('Q', "BEGIN\0"), message('S', ""));

        assertThat(tap.take())
                .extracting(Traffic::roundTrips, Traffic::pipelineDepth, Traffic::parses)
                .containsExactly(1L, 1, 0L);
    }

    @Test
    void afterARequestForTlsOnlyBytesAreCounted() {
        pass(true, ByteBuffer.allocate(8).putInt(8).putInt(80_877_103).array(), message('Q', "select 1\0"));

        assertThat(tap.isReadable()).isFalse();
        assertThat(tap.take())
                .extracting(Traffic::roundTrips, Traffic::bytesSent)
                .containsExactly(0L, 8L + 14);
    }
}
