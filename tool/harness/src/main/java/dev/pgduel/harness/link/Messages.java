package dev.pgduel.harness.link;

import dev.pgduel.harness.load.TurnLoad;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.harness.workload.ScriptCounts;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Writes and reads the messages of a link. Those of a turn are plain numbers: Java serialization, thousands of
 * times in a round, would keep the JIT of a measured JVM busy.
 */
final class Messages {
    private static final int SERIALIZED = 0;
    private static final int TURN = 1;
    private static final int COUNTED = 2;
    private static final int PING = 3;
    private static final int PONG = 4;

    private Messages() {}

    static void write(ObjectOutputStream out, Serializable message) throws IOException {
        if (message instanceof Order.Turn turn) {
            TurnLoad pacing = turn.load();
            writeNumbers(
                    out,
                    TURN,
                    turn.route(),
                    pacing.threads(),
                    pacing.rate(),
                    pacing.ramp().toNanos(),
                    pacing.length().toNanos(),
                    pacing.timed() ? 1 : 0,
                    pacing.seed());
        } else if (message instanceof Reply.Counted counted && counted.errors().isEmpty()) {
            writeNumbers(out, COUNTED, counted.calls(), counted.discarded(), counted.trickled(), counted.drainNanos());
            for (JvmMeter.Reading reading : List.of(counted.used(), counted.waiting())) {
                writeNumbers(out, reading.nanos(), reading.cpuNanos(), reading.bytes(), reading.jitMillis());
            }
            out.writeLong(counted.scripts().size());
            for (Reply.ScriptCount script : counted.scripts()) {
                writeNumbers(out, script.calls(), script.errors());
            }
            out.writeLong(counted.totals().size());
            for (ScriptCounts total : counted.totals()) {
                writeNumbers(out, total.calls(), total.writing(), total.unchanged(), total.notFound());
            }
        } else if (message instanceof Order.Ping || message instanceof Reply.Pong) {
            out.writeLong(message instanceof Order.Ping ? PING : PONG);
        } else {
            out.writeLong(SERIALIZED);
            out.reset();
            out.writeObject(message);
        }
    }

    private static void writeNumbers(ObjectOutputStream out, long... numbers) throws IOException {
        for (long number : numbers) {
            out.writeLong(number);
        }
    }

    static Object read(ObjectInputStream in) throws IOException, ClassNotFoundException {
        return switch ((int) in.readLong()) {
            case TURN ->
                new Order.Turn(
                        (int) in.readLong(),
                        new TurnLoad(
                                (int) in.readLong(),
                                (int) in.readLong(),
                                Duration.ofNanos(in.readLong()),
                                Duration.ofNanos(in.readLong()),
                                in.readLong() == 1,
                                in.readLong()));
            case COUNTED ->
                new Reply.Counted(
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        in.readLong(),
                        Map.of(),
                        reading(in),
                        reading(in),
                        list(in, () -> new Reply.ScriptCount(in.readLong(), in.readLong())),
                        list(in, () -> new ScriptCounts(in.readLong(), in.readLong(), in.readLong(), in.readLong())));
            case PING -> new Order.Ping();
            case PONG -> new Reply.Pong();
            default -> in.readObject();
        };
    }

    private static JvmMeter.Reading reading(ObjectInputStream in) throws IOException {
        return new JvmMeter.Reading(in.readLong(), in.readLong(), in.readLong(), in.readLong());
    }

    private interface Item<T> {
        T read() throws IOException;
    }

    private static <T> List<T> list(ObjectInputStream in, Item<T> item) throws IOException {
        List<T> items = new ArrayList<>();
        for (long left = in.readLong(); left > 0; left--) {
            items.add(item.read());
        }
        return items;
    }
}
