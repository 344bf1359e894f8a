package dev.pgduel.runner.service;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.fence.Address;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.results.stats.Verdict;
import dev.pgduel.results.store.Cores;
import dev.pgduel.results.store.RequestCounts;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.rounds.ContenderJvm;
import dev.pgduel.runner.rounds.LoadGenerator;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.runner.scenario.ServiceContender;
import dev.pgduel.runner.server.RunServer;
import dev.pgduel.testbed.proxy.WireProxy;
import dev.pgduel.testbed.proxy.WireTap;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.requests.RequestWorkload;
import dev.pgduel.workload.script.Sequences;
import dev.pgduel.workload.setup.PlainSql;
import java.io.IOException;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each contender a JVM of the user's jar and a database, and sends them the user's requests in turn. */
public final class ServiceLoadGenerator implements LoadGenerator {
    private static final Duration TURN = Duration.ofMillis(500);
    private static final Duration MAX_WARMUP = Duration.ofMinutes(6);

    private static final int FIRST_WITH_VIRTUAL_THREADS = 21;

    private final @Nullable PlainSql data;
    private final Run run;
    private final Scenario scenario;
    private final List<Request> requests;
    private final Map<List<String>, Generator> params = new LinkedHashMap<>();
    private final ServiceServer server;
    private final List<Address> allowed;
    private final Set<String> refused = new TreeSet<>();
    private final Set<String> replaced = new HashSet<>();

    /** The services may reach the allowed addresses, besides their database. */
    public ServiceLoadGenerator(Run run, Scenario scenario, List<Address> allowed) {
        this.allowed = allowed;
        check(scenario);
        this.run = run;
        this.scenario = scenario;
        RequestWorkload own = (RequestWorkload) scenario.workload();
        requests = own.requests();
        data = own.data();
        if (data != null && scenario.server().database() != null) {
            throw new BadInputException(
                    "--data fills a private copy for each JVM, and --db names a database of yours. Give one of them.");
        }
        own.variables()
                .params()
                .forEach((names, generator) ->
                        params.put(names, Sequences.of(run.folder()).placed(generator, params.size())));
        Jdk.OPTION_VARIABLES.stream()
                .filter(System.getenv()::containsKey)
                .forEach(
                        name -> run.say(name + " is not passed on to the service. Give its arguments with --jvm-arg."));
        server = new ServiceServer(run, scenario);
    }

    public static Scenario.Defaults defaults() {
        return new Scenario.Defaults(
                new Scenario.RoundTiming(TURN, 20, MAX_WARMUP),
                new Scenario.RoundTiming(TURN, 50, MAX_WARMUP),
                new Scenario.RoundTiming(TURN.multipliedBy(2), 1, Duration.ZERO),
                Verdict.LEAST_SAMPLES,
                Duration.ofMillis(100),
                List.of(10),
                List.of(10),
                Cores.SPLIT,
                Duration.ofMinutes(45));
    }

    private static void check(Scenario scenario) {
        if (!scenario.writePolicy().permitsWrites()) {
            throw new BadInputException(
                    "pgduel cannot make a service read-only, so it may change the database of --db. Give --allow-writes if you mean that, or give --setup @dump.sql for a private one.");
        }
        if (scenario.routes().size() > 1) {
            throw new BadInputException(
                    "A service has one pool, and one way to its database. Give one --pool and one --delay, or give --rate and --p99 to try several pools.");
        }
        for (Contender each : scenario.contenders()) {
            ServiceContender contender = (ServiceContender) each;
            refuseIdleVirtualThreads(contender, scenario.jdk());
            if (scenario.load().sizesPools() || scenario.points().get(0).pool() != null) {
                ownProperties(contender).keySet().forEach(PoolProperties::refuseIfSize);
            }
        }
    }

    /** The user's settings for a service: the variables, with its system properties over them. */
    static Map<String, String> givenSettings(ServiceContender contender) {
        Map<String, String> given = new LinkedHashMap<>(System.getenv());
        given.putAll(ownProperties(contender));
        return given;
    }

    private static Map<String, String> ownProperties(ServiceContender contender) {
        Map<String, String> properties = new LinkedHashMap<>();
        contender.ownJvmArguments().stream()
                .filter(argument -> argument.startsWith("-D"))
                .map(argument -> argument.substring(2).split("=", 2))
                .forEach(parts -> properties.put(parts[0], parts[parts.length - 1]));
        properties.putAll(contender.properties());
        return properties;
    }

    private static void refuseIdleVirtualThreads(ServiceContender contender, Jdk jdk) {
        ownProperties(contender).forEach((name, value) -> {
            if (jdk.feature() < FIRST_WITH_VIRTUAL_THREADS
                    && ServiceSettings.loose(name).equals(ServiceSettings.loose("spring.threads.virtual.enabled"))
                    && Boolean.parseBoolean(value)) {
                throw new BadInputException(name + " does nothing on JDK " + jdk.feature()
                        + ". Point --jdk or JAVA_HOME at JDK " + FIRST_WITH_VIRTUAL_THREADS + " or later.");
            }
        });
    }

    ServiceDatabase newDatabase(Database way) {
        return server.newDatabase(way);
    }

    @Nullable
    PlainSql data() {
        return data;
    }

    List<Address> allowed() {
        return allowed;
    }

    /** Keeps one warning, which names every address that any JVM of the run was refused at. */
    void warnOfRefusals(List<String> addresses) {
        if (refused.addAll(addresses)) {
            run.manifest()
                    .replaceWarnings(
                            List.of(new Warning(Warning.Kind.CONNECTION_REFUSED, ServiceFence.refusal(refused))));
        }
    }

    /** Names the user's settings that a service was given other values for, each of them once in a run. */
    void sayReplaced(Set<String> names) {
        List<String> fresh = names.stream().filter(replaced::add).toList();
        if (!fresh.isEmpty()) {
            run.say("The service gets this run's own port, database and login in place of your " + Numbers.list(fresh)
                    + ".");
        }
    }

    List<Request> requests() {
        return requests;
    }

    Map<List<String>, Generator> params() {
        return params;
    }

    /** Returns the secrets that a service was given, which its log may repeat. */
    List<String> secrets(ServiceContender contender) {
        return Stream.of(
                        requests.stream().flatMap(Request::privateWords),
                        Stream.of(server.server().access().database().password().reveal()),
                        System.getenv().entrySet().stream()
                                .filter(each -> !each.getKey().matches("(OLD)?PWD")
                                        && each.getValue().length() >= Request.SHORTEST_SECRET
                                        && !Passwords.hideInArgument(each.toString())
                                                .equals(each.toString()))
                                .map(Map.Entry::getValue),
                        contender.options().entrySet().stream()
                                .filter(each -> !each.getValue()
                                        .equals(ServiceContender.hidden(contender.options())
                                                .get(each.getKey())))
                                .map(Map.Entry::getValue),
                        contender.ownJvmArguments().stream()
                                .filter(each -> !each.equals(Passwords.hideInArgument(each)))
                                .map(each -> each.replaceFirst("^[^=]*=", "")))
                .flatMap(Function.identity())
                .toList();
    }

    /** The most connections that one request to a service holds, as its census has shown. */
    int connectionsAtOnce(Contender contender) {
        String label = contender.isControl() ? scenario.baseline() : contender.label();
        return run.manifest().requests().stream()
                .filter(each -> each.contender().equals(label))
                .mapToInt(RequestCounts::connectionsAtOnce)
                .max()
                .orElse(1);
    }

    /** Takes the census of each service, in a JVM of its own that connects through a proxy and is never timed. */
    @Override
    public void lookFirst(Run same, Scenario unchanged) throws IOException {
        for (Contender contender : scenario.contenders()) {
            if (!contender.isControl()) {
                run.say("Counting what each request to " + contender.label() + " does.");
                WireTap tap = new WireTap(true);
                try (WireProxy proxy =
                                WireProxy.watching(server.server().access().database(), tap);
                        ServiceJvm jvm = new ServiceJvm(
                                run,
                                scenario,
                                this,
                                (ServiceContender) contender,
                                0,
                                List.of("-XX:TieredStopAtLevel=1"),
                                proxy.database())) {
                    run.manifest().addContender(jvm.awaitReady());
                    run.manifest().requests().addAll(jvm.census(tap));
                }
            }
        }
        run.manifest().requests().stream()
                .filter(RequestCounts::leaks)
                .findFirst()
                .ifPresent(leak -> {
                    throw new RunException(
                            "In " + leak.contender() + ", " + leak.name()
                                    + " does not return its connection to the pool, so a load would use the pool up. Close what it opens, such as a Stream from a query, or give it # @weight 0.");
                });
    }

    @Override
    public Optional<RunServer> server() {
        return Optional.of(server.server());
    }

    @Override
    public boolean warmsSlowly() {
        return true;
    }

    @Override
    public Duration longTurn() {
        return TURN;
    }

    @Override
    public ContenderJvm start(Contender contender, int round, Cores placement) throws IOException {
        return new ServiceJvm(
                run,
                scenario,
                this,
                (ServiceContender) contender,
                round,
                scenario.jvmArguments(placement),
                server.server().access(scenario.routes().get(0)).database());
    }

    @Override
    public void close() {
        server.close();
    }
}
