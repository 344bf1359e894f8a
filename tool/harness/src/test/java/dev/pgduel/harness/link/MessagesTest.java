package dev.pgduel.harness.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.harness.load.TurnLoad;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.workload.ScriptCounts;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MessagesTest {
    @Test
    void theMessagesOfShortTurnsArriveAsTheyWereSentAndLeaveNothingBehind() throws Exception {
        JvmMeter.Reading reading = new JvmMeter.Reading(1, 2, 3, 4);
        List<Serializable> sent = List.of(
                new Order.Turn(1, new TurnLoad(5, 300, Duration.ofMillis(4), Duration.ofMillis(20), true, 9)),
                new Reply.Counted(7, 7, 2, 9, Map.of(), reading, reading, List.of(), List.of()),
                new Reply.Counted(
                        7,
                        7,
                        2,
                        9,
                        Map.of(),
                        reading,
                        reading,
                        List.of(new Reply.ScriptCount(7, 0)),
                        List.of(new ScriptCounts(4, 3, 2, 1))),
                new Reply.Counted(7, 7, 2, 9, Map.of("deadline", 1L), reading, reading, List.of(), List.of()),
                new Reply.Pong());
        java.io.ByteArrayOutputStream bytes = new java.io.ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            for (Serializable message : sent) {
                Messages.write(out, message);
            }
        }
        ObjectInputStream in = new ObjectInputStream(new java.io.ByteArrayInputStream(bytes.toByteArray()));
        for (Serializable message : sent) {
            assertThat(Messages.read(in)).isEqualTo(message);
        }
    }
}
