package dev.pgduel.cli.options;

import static java.util.stream.Collectors.toSet;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.fence.Address;
import dev.pgduel.harness.catalog.ContenderSpec;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.results.store.Warning;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.scenario.ServiceJar;
import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.requests.RequestFile;
import dev.pgduel.workload.script.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that name the user's service, and the requests for it. */
public final class ServiceOptions implements Subject {
    @Option(
            names = "--contender",
            paramLabel = "[LABEL=]JAR[,PROPERTY=VALUE...]",
            description =
                    "The executable jar of your service, with system properties. driver=pgjdbc@VERSION puts that release ahead of the jar's own. Give it once for each.")
    private List<String> contenders = new ArrayList<>();

    @Option(
            names = "--property",
            paramLabel = "NAME=VALUE",
            description =
                    "A system property for every contender. It may hold {{jdbcUrl}}, {{r2dbcUrl}}, {{dbHost}}, {{dbPort}}, {{dbName}}, {{dbUser}}, {{dbPassword}} or {{port}}.")
    private List<String> properties = new ArrayList<>();

    @Option(
            names = "--requests",
            paramLabel = "FILE",
            description =
                    "The requests, as a .http file of IntelliJ or VS Code. A line \"# @weight 5\" makes one more frequent.")
    private @Nullable String requests;

    @Option(
            names = "--param",
            paramLabel = "NAME=GENERATOR",
            description = "The values of {{NAME}} in the requests: " + Generator.FORMS + ".")
    private List<String> params = new ArrayList<>();

    @Option(
            names = "--allow-host",
            paramLabel = "HOST:PORT",
            split = ",",
            converter = AddressReader.class,
            description = "A server that the service may connect to. Without this it can reach only its database.")
    private List<Address> allowedHosts = new ArrayList<>();

    @Option(names = "--allow-writes", description = "Let the service run against --db, which it may change.")
    private boolean allowWrites;

    @Mixin
    private final SetUpOptions setUp = new SetUpOptions();

    @Mixin
    private final JdkOption jdk = new JdkOption();

    @Mixin
    private final SeedOption seed = new SeedOption();

    static final class AddressReader implements ITypeConverter<Address> {
        @Override
        public Address convert(String text) {
            return Address.parse(text)
                    .orElseThrow(() -> new TypeConversionException("\"" + text
                            + "\" is not a host with a port from 1 to 65535. Write it as in localhost:6379."));
        }
    }

    public List<Address> allowedHosts() {
        return allowedHosts;
    }

    @Override
    public WorkloadChoice workload() {
        if (contenders.isEmpty() || requests == null) {
            throw new BadInputException(
                    "Give your service and its requests, as in --contender shop.jar --requests shop.http.");
        }
        Path file = Path.of(requests).toAbsolutePath().normalize();
        params = SqlOptions.inFull(params);
        Variables variables = Variables.parse(List.of(), params);
        List<Request> read = RequestFile.read(
                Path.of(requests),
                variables.params().keySet().stream().flatMap(List::stream).collect(toSet()));
        requests = file.toString();
        return setUp.around(new WorkloadChoice.Requests(file, read, variables, params), allowWrites);
    }

    @Override
    public Jdk jdk() {
        return jdk.resolve();
    }

    @Override
    public Settings settings() {
        return Settings.SHIPPED;
    }

    /** Builds the line-up, and removes secrets from the options, because those are stored. */
    @Override
    public Lineup lineup(
            List<ContenderSpec> usual,
            @Nullable String baseline,
            Jdk jdk,
            ServerChoice server,
            List<Warning> warnings) {
        Map<String, String> shared = ServiceJar.properties(properties);
        List<ContenderSpec> written = contenders.stream().map(ServiceJar::parse).toList();
        properties = ServiceJar.hidden(shared).entrySet().stream()
                .map(Object::toString)
                .toList();
        contenders = written.stream().map(ServiceJar::stored).toList();
        List<ContenderSpec> all = written.stream()
                .map(spec -> {
                    Map<String, String> options = new LinkedHashMap<>(shared);
                    options.putAll(spec.options());
                    return new ContenderSpec(spec.label(), spec.name(), spec.version(), options);
                })
                .toList();
        return Lineup.of(all, true, baseline, jdk, server, warnings);
    }

    @Override
    public long seed() {
        return seed.resolve();
    }
}
