package dev.pgduel.testbed.proxy;

import java.util.List;

/**
 * One transaction on the wire, or one statement outside any.
 *
 * @param statements the text of each, without its literals. Those that only control a transaction, such as {@code BEGIN}, are left out.
 * @param roundTrips how often the client waited for the server, for those as well
 * @param waitedNanos the time for which it waited
 */
public record Exchange(List<String> statements, long roundTrips, long rowsRead, long rowsWritten, long waitedNanos) {}
