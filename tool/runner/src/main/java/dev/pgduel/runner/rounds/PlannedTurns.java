package dev.pgduel.runner.rounds;

import java.io.IOException;
import java.util.List;

/** Measures a closed loop or a fixed rate: it plans the turns of every point, and then plays that plan. */
record PlannedTurns(boolean saturates) implements Measurement {

    @Override
    public void measure(Stage stage) throws IOException {
        List<Planner.Turns> plan = stage.points.stream()
                .map(point -> stage.plan(point, stage.capacity(point)))
                .toList();
        stage.play(stage.contenders(), plan, stage.listener::measuring);
    }
}
