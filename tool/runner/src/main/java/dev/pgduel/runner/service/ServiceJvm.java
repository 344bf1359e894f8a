package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Options;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.runner.http.HttpLoad;
import dev.pgduel.runner.http.ServerMeter;
import dev.pgduel.runner.process.Profiler;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.TurnPlan;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServiceJar;
import dev.pgduel.runner.server.ServiceDatabase;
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
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The user's service in one round: its process, its database, and the load on it. */
final class ServiceJvm implements ContenderJvm {
    private static final Duration LONGEST_PROFILE = Duration.ofSeconds(15);
    private static final String PGJDBC = "org.postgresql.Driver";
    private static final Pattern RELEASE = Pattern.compile("postgresql-\\d[\\w.-]*?(?=\\.jar)");

    private final Run run;
    private final Scenario scenario;
    private final ServiceLoadGenerator loadGenerator;
    private final Contender contender;
    private final int round;
    private final ServiceDatabase database;
    private final int port = Programs.freePort();
    private final HttpCaller caller = new HttpCaller("127.0.0.1", port);
    private final RequestMix mix;
    private final long seed;

    private @Nullable Integer pool;
    private @Nullable ServiceProcess process;
    private @Nullable Management management;
    private @Nullable HttpLoad load;
    private Manifest.@Nullable Service facts;

    ServiceJvm(Run run, Scenario scenario, ServiceLoadGenerator loadGenerator, Contender contender, int round) {
        this.run = run;
        this.scenario = scenario;
        this.loadGenerator = loadGenerator;
        this.contender = contender;
        this.round = round;
        Point route = scenario.routes().get(0);
        pool = route.pool();
        seed = Seeds.of(scenario.seed(), round, contender.label());
        database = loadGenerator.server().orElseThrow().forService(route);
        mix = new RequestMix(loadGenerator.requests(), loadGenerator.params(), caller, seed, database.isShared());
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        Duration startUp;
        // One JVM starts at a time, so that its start-up time is its own.
        synchronized (loadGenerator) {
            startUp = start();
            database.remember();
            tryRequests(startUp);
            loadGenerator.warnOfRefusals(process().refused());
        }
        Map<String, String> settings = new TreeMap<>(contender.spec().options());
        Optional<String> pgjdbc = Optional.ofNullable(process().loadedClasses().get(PGJDBC));
        Optional<String> loaded = pgjdbc.flatMap(source ->
                RELEASE.matcher(source).results().map(MatchResult::group).reduce((outer, inner) -> inner));
        loaded.ifPresent(release -> settings.put("loaded driver", release));
        String asked = contender.options().get(ServiceJar.DRIVER);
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

    private Duration start() throws IOException {
        List<String> arguments = new ArrayList<>(Profiler.JVM_ARGUMENTS);
        if (pool != null) {
            arguments.addAll(PoolProperties.arguments(pool));
        }
        if (scenario.load().sizesPools()) {
            // HikariCP fills a pool that has grown only when it next keeps house.
            arguments.add("-Dcom.zaxxer.hikari.housekeeping.periodMs=1000");
        }
        process = new ServiceProcess(
                new ServiceProcess.Launch(
                        scenario.jdk(),
                        contender,
                        database,
                        port,
                        arguments,
                        loadGenerator.allowed(),
                        loadGenerator.secrets(contender)),
                run);
        loadGenerator.sayReplaced(process.replacedSettings());
        Duration startUp = process.awaitPort();
        management = new Management(contender.label(), process.pid());
        load = new HttpLoad(
                scenario,
                new HttpLoad.Subject(
                        round,
                        contender.label(),
                        new ServerMeter(process.pid(), management::read),
                        loadGenerator.server().orElseThrow()::cpuTimes),
                caller,
                mix);
        return startUp;
    }

    private void tryRequests(Duration startUp) throws IOException {
        FirstRequests first = new FirstRequests(loadGenerator.requests(), mix, seed);
        if (!first.connects(database, run.abort())) {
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
        String property = PoolProperties.of(process().loadedClasses().keySet()).orElse(null);
        facts = new Manifest.Service(startUp.toMillis(), property, 1, null, null);
        Integer asked = pool;
        if (scenario.load().sizesPools()) {
            facts = new Manifest.Service(
                    startUp.toMillis(),
                    property,
                    loadGenerator.connectionsAtOnce(contender, () -> first.connectionsAtOnce(this::resize)),
                    null,
                    null);
            if (asked != null && facts.safeRequests(asked) == 0) {
                throw new BadInputException(
                        "A request to " + contender.label() + " holds " + facts.connectionsAtOnce()
                                + " connections at once, so it deadlocks every pool that was to be tried. Give a larger --pool.");
            }
            asked = requireNonNullElse(asked, Options.EQUAL_POOL);
        }
        if (asked != null) {
            resize(asked);
        }
    }

    /** HikariCP takes a new size in the warm JVM. Any other pool takes it from a property, and so needs a new JVM. */
    private void resize(int size) throws IOException {
        Manifest.Service known = requireNonNull(facts);
        boolean same = Objects.equals(pool, size);
        pool = size;
        mix.limit(Math.max(1, known.safeRequests(size)));
        if (!requireNonNull(management).resizeHikari(size)) {
            if (known.poolProperty() == null) {
                throw new BadInputException(
                        "pgduel cannot set the size of the pool of " + contender.label()
                                + ", which is neither one HikariCP nor Spring's or Quarkus's. Leave out --pool and --p99, and compare sizes as contenders with a property of your own.");
            }
            if (!same) {
                stop();
                caller.closeAll();
                start();
            }
        }
    }

    @Override
    public void reopen(Point point) throws IOException {
        checkPool();
        resize(requireNonNull(point.pool()));
    }

    /** The server's own count shows whether the pool has kept to its size. */
    private void checkPool() {
        Integer most = pool;
        for (int second = 0; most != null && database.connections() > most; second++) {
            if (second == 3) {
                throw new RunException(
                        "The service " + contender.label() + " was given a pool of " + most + ", but holds "
                                + database.connections()
                                + " connections, so its figures would not be those of that pool. Leave out --pool and --p99, and compare sizes as contenders with a property of your own.");
            }
            run.abort().sleep(Duration.ofSeconds(1));
        }
    }

    @Override
    public Turn take(TurnPlan plan) {
        return mix.withStatuses(requireNonNull(load).take(plan, mix.names()));
    }

    @Override
    public void endWarmup() {
        checkPool();
        database.restore();
        requireNonNull(load).endWarmup();
    }

    @Override
    public void afterTurns(Point busiest) throws IOException {
        checkPool();
        loadGenerator.warnOfRefusals(process().refused());
        Map<String, Double> shares = round > 1 || contender.isControl() || scenario.quick() ? null : profile(busiest);
        Manifest.Service known = requireNonNull(facts);
        facts = new Manifest.Service(
                known.startMillis(),
                known.poolProperty(),
                known.connectionsAtOnce(),
                shares,
                requireNonNull(management).liveHeapBytes());
    }

    private @Nullable Map<String, Double> profile(Point point) throws IOException {
        run.say("Profiling " + contender.label() + ".");
        try (Profiler profiler = new Profiler(process().pid());
                ScratchFolder scratch = new ScratchFolder()) {
            Path profile = scratch.path().resolve("profile");
            profiler.start(Duration.ofMillis(1));
            Duration measured =
                    scenario.pace().turn().multipliedBy(scenario.pace().turns());
            take(TurnPlan.whole(point, Collections.min(List.of(LONGEST_PROFILE, measured))));
            profiler.stop("collapsed", profile);
            return CpuShares.of(Files.readAllLines(profile, ISO_8859_1), ServiceJar.ownPackage(contender));
        } catch (RunException e) {
            run.abort().check();
            run.warn(Warning.Kind.SKIPPED, "There is no profile of " + contender.label() + ". " + e.getMessage());
            return null;
        }
    }

    private ServiceProcess process() {
        return requireNonNull(process);
    }

    @Override
    public long trickledCalls() {
        return requireNonNull(load).trickledCalls();
    }

    @Override
    public Duration latestDrain() {
        return requireNonNull(load).latestDrain();
    }

    @Override
    public Integer peakThreads() {
        return requireNonNull(management).peakThreads();
    }

    @Override
    public Manifest.@Nullable Service service() {
        return facts;
    }

    @Override
    public Optional<Long> pid() {
        return Optional.ofNullable(process).map(ServiceProcess::pid);
    }

    @Override
    public void finish() {
        stop();
    }

    private void stop() {
        Optional.ofNullable(process).ifPresent(ServiceProcess::close);
        Optional.ofNullable(management).ifPresent(Management::close);
        Optional.ofNullable(load).ifPresent(HttpLoad::close);
        process = null;
        management = null;
        load = null;
    }

    @Override
    public void close() {
        stop();
        caller.close();
        database.close();
    }
}
