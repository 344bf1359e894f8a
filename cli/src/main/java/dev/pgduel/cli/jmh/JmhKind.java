package dev.pgduel.cli.jmh;

import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.run.Warmup;
import dev.pgduel.cli.scenario.Scenario;
import java.time.Duration;
import java.util.List;

/** The defaults and pace of {@code pgduel jmh}. */
public final class JmhKind implements Rig.Kind {
    private static final Duration TURN = Duration.ofMillis(200);

    private final String command;

    /** Serves {@code explain} too, which stops before the first round. */
    public JmhKind(String command) {
        this.command = command;
    }

    @Override
    public String command() {
        return command;
    }

    @Override
    public boolean measures() {
        return !command.equals("explain");
    }

    @Override
    public Scenario.Defaults defaults() {
        return new Scenario.Defaults(
                Home.catalog().defaults().stream()
                        .map(builtIn -> Contender.parse(builtIn.name()))
                        .toList(),
                new Scenario.Pace(Duration.ofMillis(320), 4, Duration.ofSeconds(60)),
                new Scenario.Pace(TURN, 1, Duration.ZERO),
                TURN,
                List.of(5, 10, 20, 30, 40, 50));
    }

    @Override
    public Warmup.Rules warmup() {
        return new Warmup.Rules(Duration.ofMillis(150), 6, 0.08, 0.25);
    }

    @Override
    public Duration turnOverhead() {
        return Duration.ofMillis(50);
    }

    @Override
    public Rig open(Rig.Context context) {
        return new JmhRig(context);
    }
}
