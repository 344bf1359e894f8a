package dev.pgduel.cli.sustain;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.api.Settings;
import dev.pgduel.api.Sql;
import dev.pgduel.api.internal.catalog.Contender;
import dev.pgduel.cli.Home;
import dev.pgduel.cli.StoringCommand;
import dev.pgduel.cli.scenario.Converters;
import dev.pgduel.cli.scenario.Jdk;
import dev.pgduel.cli.scenario.JdkOption;
import dev.pgduel.cli.scenario.Lineup;
import dev.pgduel.cli.scenario.ServerChoice;
import dev.pgduel.cli.scenario.ServerOptions;
import dev.pgduel.cli.scenario.SqlOptions;
import dev.pgduel.jmh.link.Order;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** {@code pgduel sustain}. */
@Command(
        name = "sustain",
        description = "Writes for a long time, finds where the rate falls, and names the layer that caused it.",
        footer = "%nExample: pgduel sustain --workload insert --rows 200000 --set synchronous_commit=off")
public final class SustainCommand extends StoringCommand {
    private static final Duration DEFAULT_TIME = Duration.ofMinutes(2);

    @Option(
            names = "--contender",
            paramLabel = "[LABEL=]NAME[@VERSION][,OPTION=VALUE...]",
            converter = Converters.ToContender.class,
            description = "A contender; repeat it for each. Default: pgjdbc.")
    private List<Contender> contenders = new ArrayList<>();

    @Option(names = "--workload", paramLabel = "NAME", description = "insert (default) or batch-insert.")
    private @Nullable WriteWorkload workload;

    @Mixin
    private final SqlOptions statement = new SqlOptions();

    @Option(
            names = "--setup",
            paramLabel = "SQL",
            description =
                    "Run this in each leg's fresh schema first: the tables of --sql, or a trigger or an index on a built-in one.")
    private List<String> setup = new ArrayList<>();

    @Option(names = "--allow-writes", description = "Let --sql write to your own tables on --db.")
    private boolean allowWrites;

    @Option(
            names = "--rows",
            paramLabel = "N",
            converter = Converters.RowCount.class,
            description = "End each leg at so many rows.")
    private @Nullable Long rows;

    @Option(
            names = "--time",
            paramLabel = "TIME",
            converter = Converters.Time.class,
            description = "End each leg after this long. Default: 2m.")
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

    @Option(
            names = "--pool",
            paramLabel = "N",
            converter = Converters.Count.class,
            description = "Connections in the pool. Default: 10.")
    private @Nullable Integer pool;

    @Option(names = "--settings", paramLabel = "equal|shipped|tuned", description = "Default: equal.")
    private Settings settings = Settings.EQUAL;

    @Mixin
    private final VariantOptions variants = new VariantOptions();

    @Option(names = "--flame", description = "Profile the JVM throughout, and show flame graphs from before and after.")
    private boolean flame;

    @Option(names = "--seed", paramLabel = "N", description = "Fixes the values. Default: a new one.")
    private @Nullable Long seed;

    @Mixin
    private final WatchOptions watch = new WatchOptions();

    @Mixin
    private final ServerOptions serverOptions = new ServerOptions();

    @Mixin
    private final JdkOption jdkOption = new JdkOption();

    public SustainCommand() {}

    @Override
    protected Job resolve(CommandSpec command, List<Warning> warnings) {
        Jdk jdk = jdkOption.jdk();
        contenders = Lineup.of(
                        contenders.isEmpty() ? List.of(Contender.parse("pgjdbc")) : contenders,
                        null,
                        Home.catalog(),
                        jdk,
                        warnings)
                .contenders();
        if (!contenders.stream().allMatch(Lineup::hasDriver)) {
            throw new BadInputException("The contender none has no driver to write with. It belongs to pgduel http.");
        }
        ServerChoice server = serverOptions.resolve(warnings::add);
        List<Variant> legs = variants.variants(contenders.size());
        Writes writes = writes(server.database() != null);
        Watch.Until until = until(legs.size() * contenders.size());
        seed = requireNonNullElse(seed, (long) new SecureRandom().nextInt(Integer.MAX_VALUE));
        Path disk = watch.disk(server.database() != null, warnings);
        ContenderLegs all = new ContenderLegs(
                contenders,
                legs,
                variants,
                writes,
                new Order.Sustain(threads, requireNonNullElse(rows, Long.MAX_VALUE), writes.batch(), window),
                until,
                settings,
                pool != null ? pool : Options.of(settings).pool(),
                flame,
                seed,
                jdk,
                server,
                disk,
                watch.temperatures(),
                new Experiments(command, disk));
        return (folder, abort, say) -> RunOfLegs.hold(folder, abort, say, watch.metricsPort, warnings, all);
    }

    private Writes writes(boolean usersServer) {
        Sql sql = statement.sql(workload != null);
        if (sql != null && usersServer && !allowWrites) {
            throw new BadInputException(
                    "--sql would run on your server many thousands of times. Give --allow-writes if you mean that.");
        }
        boolean ownTables = sql == null || !usersServer || !setup.isEmpty();
        if (!ownTables && variants.altersTables()) {
            throw new BadInputException(
                    "--unlogged and --no-indexes never alter your own tables. Make copies for the run with --setup.");
        }
        WriteWorkload builtIn = requireNonNullElse(workload, WriteWorkload.INSERT);
        workload = sql == null ? builtIn : null;
        batch = requireNonNullElse(batch, builtIn.batch);

        if (batch > 1 && sql != null && (sql.returnsRows() || sql.parameters() == 0)) {
            throw new BadInputException(
                    "--batch needs a statement that takes values and returns no rows. Leave it out, or mend --sql.");
        }
        return new Writes(builtIn, sql, statement.params(), setup, batch, ownTables);
    }

    private Watch.Until until(int legs) {
        if (rows != null && time != null) {
            throw new BadInputException("--rows and --time each say when a leg ends. Give one of them.");
        }
        if (window < 1) {
            throw new BadInputException("--window must be at least 1.");
        }
        if (rows != null) {
            return new Watch.Until(rows, WatchOptions.LONGEST.dividedBy(legs));
        }
        time = requireNonNullElse(time, DEFAULT_TIME);
        WatchOptions.check(time, legs);
        return new Watch.Until(null, time);
    }
}
