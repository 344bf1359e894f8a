package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.http.HttpLoad;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServiceContender;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ScratchFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The user's service in one round.
 *
 * <p>The constructor starts it and tries its requests, so services start one at a time, and each start-up time is its
 * own. A service gets no request that may write until it has been seen to connect to the database that it was given.
 */
final class ServiceJvm implements ContenderJvm {
    private static final Duration LONGEST_PROFILE = Duration.ofSeconds(15);
    private static final String PGJDBC = "org.postgresql.Driver";
    private static final Pattern RELEASE = Pattern.compile("postgresql-\\d[\\w.-]*?(?=\\.jar)");

    private final Run run;
    private final Scenario scenario;
    private final ServiceLoadGenerator loadGenerator;
    private final ServiceContender contender;
    private final int round;
    private final ServiceDatabase database;
    private final List<String> runJvmArguments;
    private final long seed;
    private final PoolControl pool;
    private Manifest.Service facts;

    /** Takes a database that is this object's to close, once the constructor has returned. */
    ServiceJvm(
            Run run,
            Scenario scenario,
            ServiceLoadGenerator loadGenerator,
            ServiceContender contender,
            int round,
            Cores placement,
            ServiceDatabase database)
            throws IOException {
        this.run = run;
        this.scenario = scenario;
        this.loadGenerator = loadGenerator;
        this.contender = contender;
        this.round = round;
        this.database = database;
        runJvmArguments = scenario.jvmArguments(placement);
        seed = Seeds.of(scenario.seed(), round, contender.label());
        Integer asked = scenario.routes().get(0).pool();
        pool = new PoolControl(contender.label(), asked, this::start, database, run.abort());
        try {
            database.remember();
            facts = tryRequests();
            if (asked != null || scenario.load().sizesPools()) {
                resize(requireNonNullElse(asked, Options.EQUAL_POOL));
            }
            loadGenerator.warnOfRefusals(process().refused());
        } catch (IOException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        Map<String, String> settings = new TreeMap<>(ServiceContender.hidden(contender.options()));
        Optional<String> pgjdbc = Optional.ofNullable(process().loadedClasses().get(PGJDBC));
        Optional<String> loaded = pgjdbc.flatMap(source ->
                RELEASE.matcher(source).results().map(MatchResult::group).reduce((outer, inner) -> inner));
        loaded.ifPresent(release -> settings.put("loaded driver", release));
        String asked = contender.askedDriver().orElse(null);
        if (asked != null && !loaded.equals(Optional.of(asked.replace("pgjdbc@", "postgresql-")))) {
            throw new BadInputException("The service " + contender.label() + " did not load " + asked + ", but "
                    + (pgjdbc.isEmpty() ? "no pgjdbc at all" : loaded.orElse("the one in its own jar"))
                    + ". Build a second jar with the driver that you want to measure.");
        }
        if (!contender.ownJvmArguments().isEmpty()) {
            settings.put(Contender.JVM_ARGUMENTS, contender.shownJvmArguments());
        }
        return new Manifest.Entry(
                contender.label(),
                Manifest.SERVICE,
                Manifest.SERVICE,
                null,
                false,
                settings,
                Contender.hashed(contender.jars()));
    }

    private RunningService start(@Nullable Integer size) throws IOException {
        List<String> arguments = new ArrayList<>(Profiler.JVM_ARGUMENTS);
        arguments.addAll(runJvmArguments);
        if (size != null) {
            arguments.addAll(PoolProperties.arguments(size));
        }
        if (scenario.load().sizesPools()) {
            // HikariCP fills a pool that has grown only when it next keeps house.
            arguments.add("-Dcom.zaxxer.hikari.housekeeping.periodMs=1000");
        }
        ServiceProcess process = new ServiceProcess(
                new ServiceProcess.Launch(
                        scenario.jdk(),
                        contender,
                        database,
                        Programs.freePort(),
                        arguments,
                        loadGenerator.allowed(),
                        loadGenerator.secrets(contender)),
                run);
        loadGenerator.sayReplaced(process.replacedSettings());
        return new RunningService(
                process,
                caller -> new RequestMix(
                        loadGenerator.requests(), loadGenerator.params(), caller, seed, database.isShared()),
                scenario,
                meter -> new HttpLoad.Subject(
                        round, contender.label(), meter, loadGenerator.server().orElseThrow()::cpuTimes));
    }

    /** Refuses a service that is not fit to be loaded, and returns what its first requests have shown. */
    private Manifest.Service tryRequests() throws IOException {
        long startMillis = pool.service().startUp().toMillis();
        FirstRequests first =
                new FirstRequests(loadGenerator.requests(), () -> pool.service().mix(), seed);
        if (!first.connects(database::connections, run.abort())) {
            throw new BadInputException(
                    process()
                            .failure(
                                    "has no connection to the database that pgduel gave it, so it may be using another one. It got no load, and no request that may write."
                                            + " Give its own setting the database, as in --property 'NAME={{jdbcUrl}}'. If it connects late, add a GET that reads the database"));
        }
        List<String> failing = first.failing();
        if (failing.size() == loadGenerator.requests().size()) {
            throw new BadInputException(process()
                    .failure("fails every request: " + Numbers.list(failing)
                            + ". Check the paths and headers in --requests, and the rows of --setup"));
        }
        String property = pool.property().orElse(null);
        int atOnce = scenario.load().sizesPools()
                ? loadGenerator.connectionsAtOnce(contender, () -> first.connectionsAtOnce(pool::resize))
                : 1;
        return new Manifest.Service(startMillis, property, atOnce, null, null);
    }

    private void resize(int size) throws IOException {
        if (!worksWith(size)) {
            throw new BadInputException("A request to " + contender.label() + " holds " + facts.connectionsAtOnce()
                    + " connections at once, so it deadlocks every pool that was to be tried. Give a larger --pool.");
        }
        pool.resize(size);
        pool.service().mix().limit(facts.safeRequests(size));
    }

    @Override
    public boolean worksWith(int size) {
        return facts.safeRequests(size) > 0;
    }

    @Override
    public void reopen(Point point) throws IOException {
        pool.check();
        resize(requireNonNull(point.pool()));
    }

    @Override
    public Turn take(TurnPlan plan) {
        return pool.service().take(plan);
    }

    @Override
    public void endWarmup() {
        pool.check();
        database.restore();
        pool.service().load().endWarmup();
    }

    @Override
    public void afterTurns(Point busiest) throws IOException {
        pool.check();
        loadGenerator.warnOfRefusals(process().refused());
        Map<String, Double> shares = round > 1 || contender.isControl() || scenario.quick() ? null : profile(busiest);
        facts = new Manifest.Service(
                facts.startMillis(),
                facts.poolProperty(),
                facts.connectionsAtOnce(),
                shares,
                pool.service().management().liveHeapBytes());
    }

    private @Nullable Map<String, Double> profile(Point point) throws IOException {
        run.say("Profiling " + contender.label() + ".");
        try (Profiler profiler = new Profiler(process().pid());
                ScratchFolder scratch = new ScratchFolder()) {
            Path profile = scratch.path().resolve("profile");
            profiler.start(Duration.ofMillis(1));
            Duration measured =
                    scenario.timing().turn().multipliedBy(scenario.timing().turns());
            take(TurnPlan.whole(point, Collections.min(List.of(LONGEST_PROFILE, measured))));
            profiler.stop("collapsed", profile);
            return CpuShares.of(Files.readAllLines(profile, ISO_8859_1), contender.ownPackage());
        } catch (RunException e) {
            run.abort().check();
            run.warn(Warning.Kind.SKIPPED, "There is no profile of " + contender.label() + ". " + e.getMessage());
            return null;
        }
    }

    private ServiceProcess process() {
        return pool.service().process();
    }

    @Override
    public long trickledCalls() {
        return pool.service().load().trickledCalls();
    }

    @Override
    public Duration latestDrain() {
        return pool.service().load().latestDrain();
    }

    @Override
    public Integer peakThreads() {
        return pool.service().management().peakThreads();
    }

    @Override
    public Manifest.Service service() {
        return facts;
    }

    @Override
    public Optional<Long> pid() {
        return Optional.of(process().pid());
    }

    @Override
    public void finish() {
        pool.close();
    }

    @Override
    public void close() {
        pool.close();
        database.close();
    }
}
