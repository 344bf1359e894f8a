package dev.pgduel.runner.rounds;

import java.io.IOException;
import java.util.List;

/** Measures a closed loop or a fixed rate: it plans the turns of every point, and then plays that plan. */
record PlannedTurns(boolean saturates) implements Measurement {

    @Override
    public void measure(WarmJvms warmJvms) throws IOException {
        List<Planner.Turns> plan = warmJvms.points.stream()
                .map(point -> warmJvms.plan(point, warmJvms.capacity(point)))
                .toList();
        warmJvms.play(warmJvms.contenders(), plan, warmJvms.listener::measuring);
    }
}
