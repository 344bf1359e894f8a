package dev.pgduel.runner.http;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Which server JMeter loads when, by the wall clock. The plan looks each request's address up under the number of the
 * current tick, so one run of it moves between the servers with its connections open.
 *
 * @param slots in order, with no gap between them
 */
record Timetable(List<Slot> slots) {
    /** The plan divides the clock by the same number. */
    static final int TICK_MILLIS = 25;

    /** Before the first turn, each server gets visits of this length, in which the connections to it are opened. */
    private static final int VISIT_MILLIS = 150;

    private static final long LONGEST_RAMP_MILLIS = 250;

    /** A server, by its contender's label and its {@code host:port}. */
    record Server(String label, String address) {}

    /** One server's stretch of time. The requests that start from its opening to its closing count. */
    record Slot(Server server, long startMillis, long opensMillis, long closesMillis, long endMillis) {
        boolean isTurn() {
            return closesMillis > opensMillis;
        }

        boolean counts(long millis) {
            return millis >= opensMillis && millis < closesMillis;
        }
    }

    /** Gives each of these a turn, after a lead-in. A turn has a ramp-up of at least the given time, and on both sides the margin by which the clocks of remote engines may differ. */
    static Timetable of(
            List<Server> order, Duration leastRamp, Duration length, Duration leadIn, Duration margin, long nowMillis) {
        List<Server> servers = order.stream().distinct().toList();
        List<Slot> slots = new ArrayList<>();
        long at = nowMillis - nowMillis % TICK_MILLIS;
        for (long visit = 0; visit < servers.size() + leadIn.toMillis() / VISIT_MILLIS; visit++) {
            slots.add(new Slot(servers.get((int) (visit % servers.size())), at, at, at, at + VISIT_MILLIS));
            at += VISIT_MILLIS;
        }
        // A turn holds at least ten calls, so a quarter of it is enough for the calls to the previous server to drain.
        long ramp = Math.max(Math.min(length.toMillis() / 4, LONGEST_RAMP_MILLIS), leastRamp.toMillis());
        for (Server server : order) {
            long opens = at + margin.toMillis() + ramp;
            long closes = opens + length.toMillis();
            long end = (closes + margin.toMillis() + TICK_MILLIS - 1) / TICK_MILLIS * TICK_MILLIS;
            slots.add(new Slot(server, at, opens, closes, end));
            at = end;
        }
        return new Timetable(slots);
    }

    long startMillis() {
        return slots.get(0).startMillis;
    }

    Slot last() {
        return slots.get(slots.size() - 1);
    }

    List<Slot> turns() {
        return slots.stream().filter(Slot::isTurn).toList();
    }

    /** The plan's properties. The last server also takes the requests that come after the end. */
    Map<String, String> properties() {
        Map<String, String> properties = new LinkedHashMap<>(Map.of("address", last().server.address));
        for (Slot slot : slots) {
            for (long at = slot.startMillis; at < slot.endMillis; at += TICK_MILLIS) {
                properties.put("address." + at / TICK_MILLIS, slot.server.address);
            }
        }
        return properties;
    }

    /** The slot that a time lies in, or the nearest one. */
    Slot at(long millis) {
        return slots.get(indexAt(millis));
    }

    /** The slot of a request. It may have looked its address up just before one ended, and have started in the next. */
    Slot of(long startMillis, String url) {
        for (int index = indexAt(startMillis); index >= 0; index--) {
            if (url.startsWith("http://" + slots.get(index).server.address + "/")) {
                return slots.get(index);
            }
        }
        return at(startMillis);
    }

    private int indexAt(long millis) {
        int found = Collections.binarySearch(
                slots, new Slot(last().server, millis, 0, 0, 0), Comparator.comparingLong(Slot::startMillis));
        return found >= 0 ? found : Math.max(0, -found - 2);
    }

    /** Of a server's own counts of its replies, those that it gave while another's requests counted. */
    long strayReplies(String label, long[] replies) {
        long stray = 0;
        for (int i = 0; i < replies.length; i += 2) {
            Slot slot = at(replies[i]);
            stray += slot.counts(replies[i]) && !slot.server.label.equals(label) ? replies[i + 1] : 0;
        }
        return stray;
    }
}
