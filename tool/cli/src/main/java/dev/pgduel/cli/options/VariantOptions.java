package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.sustain.DataBound;
import dev.pgduel.runner.sustain.LegPlan;
import dev.pgduel.runner.sustain.Variant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that add legs to a run, and bound what they write. */
public final class VariantOptions {
    private static final Duration COOL_DOWN = Duration.ofSeconds(10);
    private static final int MOST_LEGS = 12;
    private static final Pattern SIZE = Pattern.compile("([1-9]\\d{0,5}) ?([MGT])I?B?");

    @Option(
            names = "--set",
            paramLabel = "NAME=VALUE",
            description = "A variant with this server setting; repeat it for each.")
    private List<String> settings = new ArrayList<>();

    @Option(names = "--unlogged", description = "A variant whose tables write no WAL.")
    private boolean unlogged;

    @Option(names = "--no-indexes", description = "A variant whose tables have no indexes or keys.")
    private boolean noIndexes;

    @Option(
            names = "--combined",
            description =
                    "Run all variants together as one load. Default: the plain load, and then one for each variant.")
    private boolean combined;

    @Option(
            names = "--cool-down",
            paramLabel = "TIME",
            description = "The rest before each load but the first. Default: 10s.")
    private Duration coolDown = COOL_DOWN;

    @Option(
            names = "--max-data",
            paramLabel = "SIZE",
            description =
                    "Stop once the run has written so much data and WAL, as in 500MB or 20GB. Default: 2GB on a server whose disk is not watched.")
    private @Nullable String maxData;

    /** The bound on what the loads of a plan may write. */
    public DataBound bound(LegPlan plan) {
        if (maxData == null) {
            return plan.disk() == null && plan.server().metrics() == null
                    ? new DataBound(DataBound.DEFAULT_BYTES)
                    : DataBound.none();
        }
        Matcher size = SIZE.matcher(maxData.strip().toUpperCase(Locale.ROOT));
        if (!size.matches()) {
            throw new BadInputException(
                    "Cannot read --max-data " + maxData + ". Write a whole number with MB, GB or TB, as in 20GB.");
        }
        return new DataBound(Long.parseLong(size.group(1)) << (20 + 10 * "MGT".indexOf(size.group(2))));
    }

    /**
     * Returns the variants that each writer runs, given the number of writers.
     *
     * @param besideMongo whether to add the variant that promises what MongoDB's w:1 does
     */
    public List<Variant> variants(int writers, boolean besideMongo, Resolution resolution) {
        if (besideMongo && combined) {
            throw new BadInputException(
                    "--mongodb needs PostgreSQL's plain load beside its own. Leave out --combined.");
        }
        if (settings.stream().anyMatch(setting -> !Passwords.hide(setting).equals(setting))) {
            throw new BadInputException(
                    "A --set holds a password, and its text names a load in the report. Leave it out.");
        }
        List<String> asked = resolution.store(
                "--set",
                Stream.concat(settings.stream(), besideMongo ? Stream.of("synchronous_commit=off") : Stream.empty())
                        .distinct()
                        .toList());
        List<Variant> all = new ArrayList<>(List.of(Variant.PLAIN));
        asked.stream().map(Variant::setting).distinct().forEach(all::add);
        all.addAll(unlogged ? List.of(new Variant(Map.of(), true, false)) : List.of());
        all.addAll(noIndexes ? List.of(new Variant(Map.of(), false, true)) : List.of());
        List<Variant> variants = combined ? List.of(all.stream().reduce(Variant.PLAIN, Variant::and)) : all;
        if (writers * variants.size() > MOST_LEGS) {
            throw new BadInputException("That makes over " + MOST_LEGS + " loads, which is the limit. Split the run.");
        }
        return variants;
    }

    public boolean altersTables() {
        return unlogged || noIndexes;
    }

    public LegPlan plan(List<Variant> variants, ServerChoice server, ProbeOptions probes, Resolution resolution) {
        Path disk = server.metrics() != null ? null : probes.disk(server.database() != null, resolution.warnings());
        return new LegPlan(
                variants, coolDown, server, disk, probes.temperatures(), ProbeOptions.experiments(resolution, disk));
    }
}
