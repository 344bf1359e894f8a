package dev.pgduel.cli.scenario;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Sql;
import dev.pgduel.api.internal.catalog.Catalog;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.api.internal.workload.BuiltInWorkload;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options that make up a scenario. {@link #resolve} fills the defaults in, so that they are stored too. */
public final class ScenarioOptions {

    @Option(
            names = "--contender",
            paramLabel = "[LABEL=]NAME[@VERSION][,OPTION=VALUE...]",
            converter = Converters.ToContender.class,
            description = "A contender; repeat it for each. Default: the built-in ones.")
    private List<Contender> contenders = new ArrayList<>();

    @Option(
            names = "--baseline",
            paramLabel = "LABEL",
            description = "The contender to compare with. Default: the first.")
    private @Nullable String baseline;

    @Option(
            names = "--settings",
            paramLabel = "equal|shipped|tuned",
            description =
                    "The same pool, TLS and statement cache for all (default); each library's own; or equal with what helps each.")
    private Settings settings = Settings.EQUAL;

    @Mixin
    private final PointOptions points = new PointOptions();

    @Option(names = "--workload", paramLabel = "NAME", description = "echo (default), row, rows, transaction or mixed.")
    private @Nullable BuiltInWorkload workload;

    @Mixin
    private final SqlOptions statement = new SqlOptions();

    @Option(
            names = "--allow-writes",
            description = "Let --sql write, or a built-in workload make its table on your server.")
    private boolean allowWrites;

    @Option(names = "--flame", description = "Store a flame graph of each contender, from turns that are not counted.")
    private boolean flame;

    @Mixin
    private final PaceOptions pace = new PaceOptions();

    @Option(names = "--seed", paramLabel = "N", description = "Fixes the order of turns. Default: a new one.")
    private @Nullable Long seed;

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final JdkOption jdkOption = new JdkOption();

    public ScenarioOptions() {}

    public Scenario resolve(Scenario.Defaults defaults, Catalog catalog) {
        Scenario.Rounds rounds = pace.rounds();
        Sql sql = statement.sql(workload != null);
        BuiltInWorkload builtIn = requireNonNullElse(workload, BuiltInWorkload.ECHO);
        workload = sql == null ? builtIn : null;
        List<Warning> warnings = new ArrayList<>();
        Jdk jdk = jdkOption.jdk();
        Lineup lineup =
                Lineup.of(contenders.isEmpty() ? defaults.contenders() : contenders, baseline, catalog, jdk, warnings);
        // A target is stored under its own option.
        contenders = lineup.contenders().stream()
                .filter(contender -> !contender.name().equals(Lineup.TARGET))
                .toList();
        baseline = lineup.baseline().label();
        seed = requireNonNullElse(seed, (long) new SecureRandom().nextInt(Integer.MAX_VALUE));
        ServerChoice server = serverOptions.resolve(warnings::add);
        return new Scenario(
                lineup.withControl(),
                baseline,
                settings,
                new WorkloadChoice(builtIn, sql, statement.params(), allowWrites),
                points.resolve(
                        pace.quick() ? defaults.quickThreads() : PointOptions.THREADS, settings, contenders.size()),
                points.p99(),
                flame,
                pace.resolve(defaults, points, builtIn),
                rounds,
                pace.quick(),
                seed,
                jdk,
                server,
                warnings);
    }
}
