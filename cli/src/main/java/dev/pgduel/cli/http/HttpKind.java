package dev.pgduel.cli.http;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.summary.RunSummary;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.run.Rig;
import dev.pgduel.cli.run.Warmup;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.Scenario;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options, defaults and pace of {@code pgduel http}. */
public final class HttpKind implements Rig.Kind {
    private static final Duration SHORTEST_TURN = Duration.ofSeconds(2);
    /** With its ramp-up, this fills three seconds: JMeter takes a duration in whole seconds. */
    private static final Duration TURN = Duration.ofMillis(2_500);

    private static final Pattern TARGET =
            Pattern.compile("(?:([^=]+)=)?http://([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/?");

    @Option(
            names = "--target",
            paramLabel = "[LABEL=]URL",
            description = "An echo server that runs elsewhere, in place of --contender; repeat it for each.")
    private List<String> targets = new ArrayList<>();

    @Option(
            names = "--engines",
            paramLabel = "HOST:PORT",
            split = ",",
            description = "Remote JMeter engines that share the load.")
    private List<String> engines = new ArrayList<>();

    @Option(
            names = "--rmi-keystore",
            paramLabel = "FILE",
            description = "The keystore that the engines use too. Default: rmi_keystore.jks.")
    private @Nullable Path keystore;

    @Option(names = "--dashboard", description = "Also build JMeter's own dashboard, under raw/dashboard.")
    private boolean dashboard;

    public HttpKind() {}

    @Override
    public String command() {
        return "http";
    }

    @Override
    public Scenario.Defaults defaults() {
        List<Contender> contenders = targets.isEmpty()
                ? Stream.of("pgjdbc-mvc=pgjdbc,stack=mvc", "pgjdbc", "r2dbc", "vertx", RunSummary.NO_DATABASE)
                        .map(Contender::parse)
                        .toList()
                : targets.stream().map(HttpKind::target).toList();
        return new Scenario.Defaults(
                contenders,
                new Scenario.Pace(TURN, 2, Duration.ofMinutes(3)),
                new Scenario.Pace(TURN, 1, Duration.ZERO),
                SHORTEST_TURN,
                List.of(5, 50));
    }

    private static Contender target(String text) {
        Matcher target = TARGET.matcher(text.strip());
        if (!target.matches()) {
            throw new BadInputException(
                    "Give --target an echo server's address, as in http://host:8080 or LABEL=http://host:8080.");
        }
        String port = requireNonNullElse(target.group(3), "80");
        return new Contender(
                requireNonNullElse(target.group(1), target.group(2) + ":" + port),
                Lineup.TARGET,
                null,
                Map.of("host", target.group(2), "port", port));
    }

    @Override
    public Warmup.Rules warmup() {
        return new Warmup.Rules(Duration.ofMillis(1_500), 2, 0.10, 0.25);
    }

    @Override
    public Duration turnOverhead() {
        return Duration.ofMillis(700);
    }

    @Override
    public Rig open(Rig.Context context) throws IOException {
        Scenario scenario = context.scenario();
        if (scenario.routes().size() > 1) {
            throw new BadInputException(
                    "An echo server has one pool on one route to its database. Give pgduel http one --pool and one --delay.");
        }
        if (!scenario.workload().isEcho()) {
            throw new BadInputException("The echo server only echoes. Run other workloads with pgduel jmh.");
        }
        if (scenario.atFixedRates()) {
            throw new BadInputException(
                    "JMeter times a request from when it is sent, not from when it was due, so it cannot judge a fixed rate. Give --rate and --p99 to pgduel jmh.");
        }
        if (!targets.isEmpty()
                && (scenario.server().database() != null
                        || !Objects.equals(scenario.routes().get(0).delayMicros(), 0L)
                        || !scenario.contenders().get(0).name().equals(Lineup.TARGET))) {
            throw new BadInputException(
                    "A --target chooses its own driver and database. Leave out --contender, --db and --delay, and label it as --target LABEL=URL.");
        }
        RemoteEngines remotes = RemoteEngines.reach(engines, requireNonNullElse(keystore, Path.of("rmi_keystore.jks")));
        if (targets.isEmpty() && !remotes.areLocal()) {
            throw new BadInputException(
                    "Engines on other machines cannot reach a server on this one's loopback. Start it with pgduel serve --bind, and give --target.");
        }
        return new HttpRig(context, remotes, dashboard);
    }
}
