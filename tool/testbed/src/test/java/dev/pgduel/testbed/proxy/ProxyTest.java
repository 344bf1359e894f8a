package dev.pgduel.testbed.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProxyTest {
    @Test
    void aDelayLineHoldsEachChunkFromItsOwnArrival() throws IOException {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        List<Long> held = new CopyOnWriteArrayList<>();
        Duration hold = Duration.ofMillis(200);
        DelayLine line = new DelayLine(out, hold, held::add, Thread::new);
        for (int i = 0; i < 200; i++) {
            line.write(i);
        }
        // One after another they would take 40 s, which is past this wait.
        await().until(() -> out.size() == 200);
        line.close();
        assertThat(held).hasSize(200).allMatch(nanos -> nanos >= hold.toNanos());
        assertThat(out.toByteArray()[199]).isEqualTo((byte) 199);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 100})
    void messagesAreFoundHoweverTheBytesArrive(int chunk) {
        byte[] bytes = ByteBuffer.allocate(20)
                .putInt(8)
                .putInt(196_608)
                .put((byte) 'S')
                .putInt(4)
                .put((byte) 'Q')
                .putInt(6)
                .put((byte) 'x')
                .put((byte) 0)
                .array();
        List<String> found = new ArrayList<>();
        Frames frames = new Frames(true, (type, body) -> found.add((int) type + ":" + body.remaining()));
        for (int at = 0; at < bytes.length; at += chunk) {
            frames.accept(Arrays.copyOfRange(bytes, at, bytes.length), Math.min(chunk, bytes.length - at));
        }
        assertThat(found).containsExactly("0:4", "83:0", "81:2");
    }
}
