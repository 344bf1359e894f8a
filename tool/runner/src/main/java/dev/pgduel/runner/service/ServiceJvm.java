package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.Options;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RequestCounts;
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
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.ScratchFolder;
import dev.pgduel.testbed.proxy.WireTap;
import dev.pgduel.workload.requests.Chains;
import dev.pgduel.workload.requests.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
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
    private final JarSettings settings;
    private final Set<String> secrets = ConcurrentHashMap.newKeySet();
    private final FirstRequests first;
    private final List<String> runJvmArguments;
    private final Database way;
    private final long seed;
    private final PoolControl pool;
    private Manifest.Service facts;

    /** What came of playing the file on the latest process. */
    private FirstRequests.Play opening = new FirstRequests.Play(Map.of(), Map.of(), Map.of(), Optional.empty());

    /**
     * Starts it.
     *
     * @param round 0 for the census
     * @param way the address at which it is to reach the server
     */
    ServiceJvm(
            Run run,
            Scenario scenario,
            ServiceLoadGenerator loadGenerator,
            ServiceContender contender,
            int round,
            List<String> runJvmArguments,
            Database way)
            throws IOException {
        this.run = run;
        this.scenario = scenario;
        this.loadGenerator = loadGenerator;
        this.contender = contender;
        this.round = round;
        secrets.addAll(loadGenerator.secrets(contender));
        settings = new JarSettings(contender, ServiceLoadGenerator.givenSettings(contender));
        this.runJvmArguments = runJvmArguments;
        this.way = way;
        seed = Seeds.of(scenario.seed(), round, contender.label());
        Integer asked = scenario.routes().get(0).pool();
        first = new FirstRequests(loadGenerator.requests(), this::sender, seed);
        pool = new PoolControl(contender.label(), asked, this::start, run.abort());
        try {
            facts = tryRequests();
            if (asked != null || scenario.load().sizesPools()) {
                resize(requireNonNullElse(asked, Options.EQUAL_POOL));
            } else {
                pool.service()
                        .management()
                        .hikari("PoolConfig", "MaximumPoolSize")
                        .ifPresent(own -> pool.service().mix().limit(Math.max(1, facts.safeRequests(own.getAsInt()))));
            }
            loadGenerator.warnOfRefusals(process().refused());
        } catch (IOException | RuntimeException e) {
            pool.close();
            throw e;
        }
    }

    @Override
    public Manifest.Entry awaitReady() throws IOException {
        Map<String, String> recorded = new TreeMap<>(ServiceContender.hidden(contender.options()));
        Optional<String> pgjdbc = Optional.ofNullable(process().loadedClasses().get(PGJDBC));
        Optional<String> loaded = pgjdbc.flatMap(source ->
                RELEASE.matcher(source).results().map(MatchResult::group).reduce((outer, inner) -> inner));
        loaded.ifPresent(release -> recorded.put("loaded driver", release));
        String asked = contender.askedDriver().orElse(null);
        if (asked != null && !loaded.equals(Optional.of(asked.replace("pgjdbc@", "postgresql-")))) {
            throw new BadInputException("The service " + contender.label() + " did not load " + asked + ", but "
                    + (pgjdbc.isEmpty() ? "no pgjdbc at all" : loaded.orElse("the one in its own jar"))
                    + ". Build a second jar with the driver that you want to measure.");
        }
        if (!contender.ownJvmArguments().isEmpty()) {
            recorded.put(Contender.JVM_ARGUMENTS, contender.shownJvmArguments());
        }
        return new Manifest.Entry(
                contender.label(),
                Manifest.SERVICE,
                Manifest.SERVICE,
                null,
                false,
                recorded,
                Contender.hashed(contender.jars()));
    }

    private RunningService start(@Nullable Integer size) throws IOException {
        List<String> arguments = new ArrayList<>(Profiler.JVM_ARGUMENTS);
        arguments.addAll(runJvmArguments);
        if (size != null) {
            arguments.addAll(PoolProperties.arguments(size));
        }
        if (scenario.load().sizesPools() || round == 0) {
            // HikariCP fills a pool that has grown only when it next keeps house.
            arguments.add("-Dcom.zaxxer.hikari.housekeeping.periodMs=1000");
        }
        ServiceDatabase database = loadGenerator.newDatabase(way);
        ServiceProcess process = new ServiceProcess(
                new ServiceProcess.Launch(
                        scenario.jdk(),
                        contender,
                        database,
                        settings,
                        Ports.free(),
                        arguments,
                        loadGenerator.allowed(),
                        secrets),
                run);
        loadGenerator.sayReplaced(process.replacedSettings());
        RunningService service = new RunningService(
                process,
                database,
                caller -> new RequestSender(loadGenerator.requests(), loadGenerator.params(), caller),
                sender -> new RequestMix(loadGenerator.requests(), sender, seed, database.isShared()),
                scenario,
                meter -> new HttpLoad.Subject(
                        round, contender.label(), meter, loadGenerator.server().orElseThrow()::cpuTimes));
        try {
            service.awaitQuiet(run.abort());
            requireConnection(service);
            database.fill(loadGenerator.data());
            opening = play(service);
            return service;
        } catch (IOException | RuntimeException e) {
            service.close();
            throw e;
        }
    }

    private RequestSender sender() {
        return pool.service().sender();
    }

    /** Plays the file once, which logs in. */
    private FirstRequests.Play play(RunningService service) {
        FirstRequests.Play play = first.play(service.sender(), secrets::add);
        service.mix().startFrom(play.before());
        return play;
    }

    private void requireConnection(RunningService service) {
        if (!new FirstRequests(loadGenerator.requests(), service::sender, seed)
                .connects(service.database()::connections, run.abort())) {
            throw new BadInputException(service.process()
                    .failure(
                            "has no connection to the database that pgduel gave it, so it may be using another one. It got no load, and no request that may write."
                                    + " Give its own setting the database, as in --property 'NAME={{jdbcUrl}}'. If it connects late, add a GET that reads the database"
                                    + (service.database().isShared()
                                            ? ". With --db it must also keep the application name that its URL gives"
                                            : "")));
        }
    }

    /** Refuses a service whose first requests show that a load would measure only errors. */
    private void requireServed(FirstRequests.Play play) {
        play.hung().ifPresent(request -> {
            throw new BadInputException(
                    "The request " + request.name() + " got no whole reply from " + contender.label()
                            + " within 20 s. Leave it out with # @weight 0 if its reply is a stream with no end.");
        });
        List<Request> loaded = Chains.of(loadGenerator.requests()).loaded();
        List<String> failing = play.failed().entrySet().stream()
                .map(each -> each.getKey().name() + " (" + each.getValue() + ")")
                .toList();
        // A sign-up may fail because the user is there already. That matters only if its reply is needed.
        boolean lacksLogin = play.failed().keySet().stream()
                .anyMatch(failed -> !loaded.contains(failed)
                        && loaded.stream()
                                .flatMap(each -> each.uses().stream())
                                .anyMatch(value -> value.source() == failed.line()));
        if (lacksLogin || play.failed().keySet().containsAll(loaded)) {
            throw new BadInputException(
                    process()
                            .failure(
                                    (lacksLogin ? "fails a login: " : "fails every request: ")
                                            + Numbers.shortList(failing)
                                            + ". Check the paths and headers in --requests, and the rows of --setup or --data. If such a status is right, name it with # @expect"));
        }
    }

    /** Returns what its first requests have shown. */
    private Manifest.Service tryRequests() throws IOException {
        requireServed(opening);
        long startMillis = pool.service().startUp().toMillis();
        String property = pool.property().orElse(null);
        return new Manifest.Service(
                startMillis, property, loadGenerator.connectionsAtOnce(contender), null, null, null);
    }

    /** Counts what each request does, given the tap that its connections pass. The service is not fit for a load afterwards. */
    List<RequestCounts> census(WireTap tap) throws IOException {
        Census census = new Census(pool.service(), tap, scenario.seed(), run.abort());
        Map<Request, RequestCounts> counts =
                census.take(contender.label(), Chains.of(loadGenerator.requests()), opening);
        loadGenerator.warnOfRefusals(process().refused());
        // Without HikariCP each size takes a new JVM, which only sizing is worth.
        boolean canProbe = counts.values().stream().noneMatch(RequestCounts::leaks)
                && (scenario.load().sizesPools() || pool.isHikari());
        for (Map.Entry<Request, RequestCounts> each : counts.entrySet()) {
            if (canProbe
                    && each.getKey().accepts(each.getValue().status())
                    && (scenario.load().sizesPools() || census.mayHoldSeveral(each.getKey()))) {
                each.setValue(each.getValue().holding(first.connectionsAtOnce(each.getKey(), pool::resize)));
            }
        }
        return List.copyOf(counts.values());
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
        pool.service().database().restore();
        // The logins may have been among the rows.
        if (!pool.service().database().isShared()) {
            requireServed(play(pool.service()));
        }
        pool.service().load().endWarmup();
    }

    @Override
    public void afterTurns(Point busiest) throws IOException {
        pool.check();
        loadGenerator.warnOfRefusals(process().refused());
        Map<String, Double> shares = round > 1 || contender.isControl() || scenario.quick() ? null : profile(busiest);
        facts = facts.withProfile(shares, pool.service().management().liveHeapBytes());
    }

    @Override
    public Optional<Duration> timeHeld(TurnPlan plan) {
        Optional<Duration> each = pool.service().timeHeld(plan);
        each.ifPresent(held -> facts = facts.withHeldMicros(TimeUnit.MICROSECONDS.convert(held)));
        return each;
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
            return CpuShares.of(Files.readAllLines(profile, ISO_8859_1), contender.ownPackages());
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
    }
}
