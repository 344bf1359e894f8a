package dev.pgduel.cli;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Sql;
import dev.pgduel.cli.options.Confidential;
import dev.pgduel.cli.options.ContenderOptions;
import dev.pgduel.cli.options.Converters;
import dev.pgduel.cli.options.FlameOption;
import dev.pgduel.cli.options.MongoOption;
import dev.pgduel.cli.options.ProbeOptions;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.cli.options.SetUpOptions;
import dev.pgduel.cli.options.SqlOptions;
import dev.pgduel.cli.options.VariantOptions;
import dev.pgduel.cli.options.WatchedServerOptions;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.link.Order;
import dev.pgduel.results.store.Durability;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.DriverContender;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.sustain.ContenderLegs;
import dev.pgduel.runner.sustain.LegRunner;
import dev.pgduel.runner.sustain.RunOfLegs;
import dev.pgduel.runner.sustain.Variant;
import dev.pgduel.runner.sustain.Writes;
import dev.pgduel.workload.WriteWorkload;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code pgduel sustain}. */
@Command(
        name = "sustain",
        description = "Writes for a long time, finds where the rate falls, and names the layer that caused it.",
        footer = "%nExample: pgduel sustain --workload insert --rows 200000 --set synchronous_commit=off")
final class SustainCommand extends StoringCommand {
    private static final String USUAL = "pgjdbc";
    private static final Duration DEFAULT_TIME = Duration.ofMinutes(2);

    @Mixin
    private final ContenderOptions contenders = new ContenderOptions();

    @Option(names = "--workload", paramLabel = "NAME", description = "insert (default) or batch-insert.")
    private @Nullable WriteWorkload workload;

    @Mixin
    private final FlameOption flame = new FlameOption();

    @Mixin
    private final SqlOptions statement = new SqlOptions();

    @Option(
            names = "--setup",
            paramLabel = "SQL",
            description =
                    "Run this in each load's fresh schema first: the tables of --sql, or a trigger or an index on a built-in one.")
    private List<Confidential> setup = new ArrayList<>();

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = Converters.RowCount.class,
            description = "End each load at so many rows.")
    private @Nullable Long rows;

    @Option(names = "--time", paramLabel = "TIME", description = "End each load after this long. Default: 2m.")
    private @Nullable Duration time;

    @Option(
            names = "--batch",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Rows in each call. Default: 300 for batch-insert, else 1.")
    private @Nullable Integer batch;

    @Option(names = "--window", paramLabel = "N", description = "Rows in each timed window. Default: 1000.")
    private int window = 1_000;

    @Option(
            names = "--threads",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Calls in flight. Default: 1.")
    private int threads = 1;

    @Option(names = "--pool", paramLabel = "N", converter = Converters.Count.class, description = "Default: 10.")
    private @Nullable Integer pool;

    @Mixin
    private final VariantOptions variants = new VariantOptions();

    @Mixin
    private final MongoOption mongodb = new MongoOption();

    @Mixin
    private final ProbeOptions probes = new ProbeOptions();

    @Mixin
    private final WatchedServerOptions serverOptions = new WatchedServerOptions();

    @Override
    Map<String, String> defaultsInHelp() {
        return Map.of("--contender", USUAL);
    }

    @Override
    Run.Job resolve(Resolution resolution) {
        Jdk jdk = contenders.client.jdk();
        ServerChoice server = serverOptions.resolve(resolution);
        List<DriverContender> writers = contenders
                .lineup(List.of(ContenderSpec.parse(USUAL)), null, jdk, server, resolution)
                .drivers();
        if (!writers.stream().allMatch(DriverContender::hasDriver)) {
            throw new BadInputException("The contender none has no driver to write with. It belongs to pgduel http.");
        }

        List<Variant> legs = variants.variants(writers.size(), mongodb.isGiven(), resolution);
        Writes writes = writes(server.database() != null, resolution);
        LegRunner.Until until =
                until(legs.size() * writers.size() + (mongodb.isGiven() ? Durability.values().length : 0), resolution);
        long seed = contenders.seed(resolution);
        Settings settings = contenders.client.settings(Settings.EQUAL, resolution);
        ContenderLegs all = new ContenderLegs(
                writers,
                writes,
                new Order.Sustain(threads, requireNonNullElse(rows, Long.MAX_VALUE), writes.batch(), window),
                until,
                settings,
                pool != null ? pool : Options.of(settings).pool(),
                flame.isGiven,
                seed,
                jdk,
                variants.plan(legs, server, probes, resolution));
        return RunOfLegs.of(
                mongodb.after(all, statement.allowWrites, resolution), probes.metricsPort, variants.bound(all.plan()));
    }

    private Writes writes(boolean usersServer, Resolution resolution) {
        List<String> statements = setup.stream().map(Confidential::text).toList();
        SetUpOptions.requireText(statements.contains(SetUpOptions.LEFT_OUT) ? List.of("--setup") : List.of());
        resolution.store("--setup", statements.isEmpty() ? List.of() : SetUpOptions.LEFT_OUT);
        Sql sql = statement.sql(workload != null);
        if (sql != null && usersServer && !statement.allowWrites) {
            throw new BadInputException(
                    "--sql would run on your server many thousands of times. Give --allow-writes if you mean that.");
        }
        if (!setup.isEmpty() && usersServer && !statement.allowWrites) {
            throw new BadInputException("--setup would change your server. Give --allow-writes to permit that.");
        }
        boolean ownTables = sql == null || !usersServer || !setup.isEmpty();
        if (!ownTables && variants.altersTables()) {
            throw new BadInputException(
                    "--unlogged and --no-indexes never alter your own tables. Make copies for the run with --setup.");
        }
        WriteWorkload builtIn = requireNonNullElse(workload, WriteWorkload.INSERT);
        int rowsPerCall = resolution.orDefault("--batch", batch, builtIn.batch);
        if (sql == null) {
            resolution.store("--workload", builtIn);
        } else {
            SqlOptions.checkBatch(sql, rowsPerCall);
        }
        return new Writes(builtIn, sql, statement.params(resolution), statements, rowsPerCall, ownTables);
    }

    private LegRunner.Until until(int legs, Resolution resolution) {
        if (rows != null && time != null) {
            throw new BadInputException("--rows and --time each say when a load ends. Give one of them.");
        }
        if (window < 1) {
            throw new BadInputException("--window must be at least 1.");
        }
        if (rows != null) {
            return new LegRunner.Until(rows, ProbeOptions.LONGEST.dividedBy(legs));
        }
        Duration length = resolution.orDefault("--time", time, DEFAULT_TIME);
        ProbeOptions.check(length, legs);
        return new LegRunner.Until(null, length);
    }
}
