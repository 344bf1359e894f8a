package dev.pgduel.runner.sustain;

import dev.pgduel.runner.scenario.ServerChoice;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the legs of {@code pgduel sustain} and {@code pgduel pgbench} have in common.
 *
 * @param coolDown the rest before each leg but the first
 * @param disk a folder on the disk under test, or null where that is not known to be this machine's
 */
public record LegPlan(
        List<Variant> variants,
        Duration coolDown,
        ServerChoice server,
        @Nullable Path disk,
        Path temperatures,
        Experiments experiments) {}
