package dev.pgduel.harness.meter;

import dev.pgduel.api.Setup;

/** What an echo server says of itself on its management port. */
public record ServerState(String contender, String stack, Setup setup, JvmMeter.Reading used, int peakThreads) {}
