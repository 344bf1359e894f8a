package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Settings;
import dev.pgduel.fence.Address;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.runner.scenario.Lineup;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.scenario.ServiceContender;
import dev.pgduel.workload.requests.Request;
import dev.pgduel.workload.requests.RequestFile;
import dev.pgduel.workload.requests.RequestWorkload;
import dev.pgduel.workload.script.Variables;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.TypeConversionException;

/** The options that name the user's service, and the requests for it. */
public final class ServiceOptions implements Subject.Source {
    @Option(
            names = "--contender",
            paramLabel = "[LABEL=]JAR[,PROPERTY=VALUE...]",
            converter = FileArgument.OfService.class,
            description =
                    "The executable jar of your service, with system properties. driver=pgjdbc@VERSION puts that release ahead of the jar's own. Give it once for each.")
    private List<FileArgument> contenders = new ArrayList<>();

    @Option(
            names = "--property",
            paramLabel = "NAME=VALUE",
            description =
                    "A system property for every contender. It may hold {{jdbcUrl}}, {{r2dbcUrl}}, {{dbHost}}, {{dbPort}}, {{dbName}}, {{dbUser}}, {{dbPassword}} or {{port}}.")
    private List<Confidential> properties = new ArrayList<>();

    @Option(
            names = "--requests",
            paramLabel = "FILE",
            converter = FileArgument.OfFile.class,
            description =
                    "The requests, as a .http file of IntelliJ or VS Code. A line \"# @weight 5\" makes one more frequent.")
    private @Nullable FileArgument requests;

    @Option(
            names = "--param",
            paramLabel = "NAME=GENERATOR",
            converter = FileArgument.OfParam.class,
            description = "The values of {{NAME}} in the requests: " + Generator.FORMS + ".")
    private List<FileArgument> params = new ArrayList<>();

    @Option(
            names = "--env",
            paramLabel = "NAME",
            description = "The environment of http-client.env.json, if that has several.")
    private @Nullable String environment;

    @Option(
            names = "--data",
            paramLabel = "SQL|@FILE",
            converter = FileArgument.OfSql.class,
            description =
                    "Fills the tables that the service makes itself, once it has started. It takes what --setup does.")
    private List<FileArgument> data = new ArrayList<>();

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
    public Subject resolve(ServerChoice server, @Nullable String baseline, Resolution resolution) {
        if (contenders.isEmpty() || requests == null) {
            throw new BadInputException(
                    "Give your service and its requests, as in --contender shop.jar --requests shop.http.");
        }
        RequestWorkload workload = workload(resolution.store("--requests", requests), resolution);
        return new Subject(
                workload,
                Lineup.of(services(resolution), baseline),
                jdk.resolve(),
                Settings.SHIPPED,
                seed.resolve(resolution));
    }

    private RequestWorkload workload(FileArgument given, Resolution resolution) {
        Path file = requireNonNull(given.file());
        List<String> generators = SqlOptions.params(params, resolution);
        Variables variables = Variables.parse(List.of(), generators);
        List<Request> read = RequestFile.read(
                file, variables.params().keySet().stream().flatMap(List::stream).collect(toSet()), environment);
        SetUpOptions.Sql sql = setUp.resolve(resolution);
        return new RequestWorkload(
                file,
                read,
                variables,
                generators,
                sql.setup(),
                SetUpOptions.resolve("--data", data, resolution),
                sql.teardown(),
                allowWrites);
    }

    /** Returns the services, and stores them and their properties without any secret. */
    private List<ServiceContender> services(Resolution resolution) {
        Map<String, String> shared = ServiceContender.parseProperties(
                properties.stream().map(Confidential::text).toList());
        resolution.store("--property", withoutSecrets(shared));
        List<ServiceContender> services = new ArrayList<>();
        List<FileArgument> stored = new ArrayList<>();
        for (FileArgument given : contenders) {
            // A comma starts a property only before "name=", so a value may hold commas.
            Map<String, String> own =
                    ServiceContender.parseProperties(Stream.of(given.after().split(",\\s*(?=[\\w.\\[\\]-]+=)", -1))
                            .skip(1)
                            .toList());
            Map<String, String> all = new LinkedHashMap<>(shared);
            all.putAll(own);
            ServiceContender service = ServiceContender.of(
                    given.before().isEmpty() ? null : given.before().replaceFirst("=$", ""),
                    requireNonNull(given.file()),
                    all);
            services.add(service);
            stored.add(new FileArgument(
                    service.label() + "=",
                    service.jar(),
                    withoutSecrets(own).stream().map(","::concat).collect(joining())));
        }
        resolution.store("--contender", stored);
        return services;
    }

    private static List<String> withoutSecrets(Map<String, String> given) {
        return ServiceContender.hidden(given).entrySet().stream()
                .map(Object::toString)
                .toList();
    }
}
