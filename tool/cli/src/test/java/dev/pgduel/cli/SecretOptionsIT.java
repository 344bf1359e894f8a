package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.pgduel.api.BadInputException;
import dev.pgduel.cli.options.Parser;
import dev.pgduel.cli.options.Resolution;
import dev.pgduel.testbed.Pgbench;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Gives every option of every storing command a secret, in each form in which it can hold one. */
class SecretOptionsIT {
    private static final String SECRET = "hunter2hunter2";

    /** The values to try. One that starts with "!" must be refused, and any other must be accepted and stored without its secret. */
    private static final Map<String, List<String>> WITH_SECRETS = Map.ofEntries(
            Map.entry(
                    "--db",
                    List.of(
                            "postgres://me:%s@127.0.0.1:1/db",
                            "jdbc:postgresql://127.0.0.1:1/db?user=me&password=%s",
                            "host=127.0.0.1 port=1 user=me password=%s",
                            "!jdbc:postgresql://127.0.0.1:1/db?user=me&sslpassword=%s")),
            Map.entry(
                    "--mongodb",
                    List.of("mongodb://me:%s@127.0.0.1:1/", "mongodb://127.0.0.1:1/?tlsCertificateKeyFilePassword=%s")),
            Map.entry("--jvm-arg", List.of("-Dapi.token=%s", "-Dproxy=http://me:%s@proxy")),
            Map.entry("--property", List.of("stripe.secret=%s", "cache.url=redis://:%s@cache")),
            Map.entry(
                    "--contender",
                    List.of(
                            "!pgjdbc,password=%s",
                            "!pgjdbc,jdbcUrl=jdbc:postgresql://me:%s@db/", "!pgjdbc,dataSource.sslpassword=%s")),
            Map.entry("app --contender", List.of("other=JAR,api.key=%s")),
            Map.entry("--setup", List.of("insert into key values ('%s')")),
            Map.entry("--data", List.of("insert into key values ('%s')")),
            Map.entry("--teardown", List.of("delete from key where value = '%s'")),
            Map.entry("--sql", List.of("!alter role me password '%s'")),
            Map.entry("--set", List.of("!primary_conninfo=host=db password=%s")),
            Map.entry("--target", List.of("!http://me:%s@host:8080")),
            Map.entry("--server-metrics", List.of("!http://me:%s@db:9100/metrics")));

    /** The options whose text is a name, a size, a file's name or the workload's own values, which a run must keep to be repeated. */
    private static final Set<String> WITHOUT_SECRETS = Set.of(
            "--baseline",
            "--env",
            "--pg-version",
            "--engines",
            "--max-data",
            "--define",
            "--param",
            "--script",
            "--requests");

    /** The types of value that are parsed so strictly that no secret fits into them. */
    private static final Set<String> CLOSED_TYPES =
            Set.of("int", "boolean", "Integer", "Long", "Duration", "Path", "Percent", "Limits", "Address");

    @TempDir
    Path folder;

    static Stream<Arguments> textOptions() {
        return Parser.of(Main.class).getSubcommands().values().stream()
                .filter(command -> command.getCommand() instanceof StoringCommand)
                .flatMap(command -> command.getCommandSpec().options().stream()
                        .filter(option -> !option.auxiliaryTypes()[0].isEnum()
                                && !CLOSED_TYPES.contains(option.auxiliaryTypes()[0].getSimpleName()))
                        .filter(option -> !WITHOUT_SECRETS.contains(option.longestName()))
                        .map(option -> Arguments.of(command.getCommandName(), option.longestName())));
    }

    @ParameterizedTest
    @MethodSource("textOptions")
    void noSecretReachesTheStoredScenario(String command, String option) throws IOException {
        List<String> values = WITH_SECRETS.getOrDefault(command + " " + option, WITH_SECRETS.get(option));
        assertThat(values)
                .as("the secrets to try in a new option that takes text")
                .isNotNull();
        assumeTrue(
                !command.equals("pgbench") || Pgbench.find(Optional.empty()).isPresent(), "pgbench is not installed");
        for (String value : values) {
            String given = value.replaceFirst("^!", "")
                    .replace("JAR", jar().toString())
                    .formatted(SECRET);
            if (value.startsWith("!")) {
                assertThatThrownBy(() -> stored(command, option, given))
                        .isInstanceOfAny(BadInputException.class, CommandLine.ParameterException.class)
                        .hasMessageNotContaining(SECRET);
            } else {
                assertThat(stored(command, option, given))
                        .contains(option.substring(2) + ":")
                        .doesNotContain(SECRET);
            }
        }
    }

    @Test
    void aSecretThatNoCodeHasResolvedIsNotStored() {
        CommandSpec app = Parser.of(Main.class)
                .parseArgs("app", "--property=a=" + SECRET, "--db=" + SECRET, "--setup=" + SECRET, "--rate=5")
                .subcommand()
                .commandSpec();

        assertThat(new Resolution(app).yaml(folder)).isEqualTo("rate: [5]\n");
    }

    private String stored(String command, String option, String value) throws IOException {
        List<String> words = new ArrayList<>(List.of(command, option + "=" + value));
        if (command.equals("app")) {
            words.addAll(List.of(
                    "--contender=" + jar(), "--requests=" + Files.writeString(folder.resolve("a.http"), "GET /")));
        }
        if (!command.equals("pgbench")) {
            words.add("--allow-writes");
        }
        if (option.equals("--server-metrics")) {
            words.add("--db=postgres://me@127.0.0.1:1/db");
        }
        CommandSpec spec = Parser.of(Main.class)
                .parseArgs(words.toArray(String[]::new))
                .subcommand()
                .commandSpec();
        Resolution resolution = new Resolution(spec);
        ((StoringCommand) spec.userObject()).resolve(resolution);
        return resolution.yaml(folder) + resolution.warnings();
    }

    private Path jar() throws IOException {
        java.util.jar.Manifest manifest = new java.util.jar.Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", "Service");
        new JarOutputStream(Files.newOutputStream(folder.resolve("a.jar")), manifest).close();
        return folder.resolve("a.jar");
    }
}
