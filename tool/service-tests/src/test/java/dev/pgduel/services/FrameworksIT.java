package dev.pgduel.services;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pgduel.api.Database;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code pgduel app} on services that real frameworks configure. */
@Tag("slow")
class FrameworksIT {
    @TempDir
    Path folder;

    private JsonNode summary() throws IOException {
        return new ObjectMapper().readTree(folder.resolve("run/summary.json").toFile());
    }

    /** Makes service.jar, whose libraries are those of these tests. */
    private void pack(Class<?> main, String applicationProperties) throws IOException {
        Manifest manifest = new Manifest();
        Attributes attributes = manifest.getMainAttributes();
        attributes.put(Attributes.Name.MANIFEST_VERSION, "1.0");
        attributes.put(Attributes.Name.MAIN_CLASS, main.getName());
        attributes.put(
                Attributes.Name.CLASS_PATH,
                Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                        .map(path -> Path.of(path).toUri().toString())
                        .collect(joining(" ")));
        try (JarOutputStream jar =
                new JarOutputStream(Files.newOutputStream(folder.resolve("service.jar")), manifest)) {
            jar.putNextEntry(new JarEntry("application.properties"));
            jar.write(applicationProperties.getBytes(UTF_8));
        }
    }

    @Test
    void aSpringBootJarRunsUnchangedAndWithAnotherReleaseOfItsDriver() throws Exception {
        Path shop = Path.of("../../examples/shop").toAbsolutePath();
        Distribution.run(
                folder,
                Map.of(),
                "app --quick --pool 3 --out run --scenario " + shop.resolve("scenario.yaml") + " --contender "
                        + shop.resolve("target/shop.jar") + ",driver=pgjdbc@42.7.3");
        assertThat(summary().get("cells")).hasSize(1).allSatisfy(cell -> {
            assertThat(cell.get("errors").asLong()).isZero();
            assertThat(cell.get("operations").findValuesAsText("name"))
                    .containsExactly("product", "history", "reorder", "read it back");
        });
        assertThat(folder.resolve("run/manifest.json"))
                .content()
                .contains("\"postgresql-42.7.3\"", "spring.datasource.hikari.maximum-pool-size");
    }

    @Test
    void bothPoolsOfAMicronautServiceGetThePrivateDatabase() throws Exception {
        try (PrivateServer other = PrivateServer.start();
                ServerSession session = ServerSession.open(other.database())) {
            Database own = other.database();
            session.execute("create table note (n int)");
            pack(MicronautService.class, """
                    datasources.default.url=jdbc:postgresql://%1$s/postgres
                    datasources.default.driver-class-name=org.postgresql.Driver
                    datasources.default.username=%2$s
                    datasources.default.password=%3$s
                    r2dbc.datasources.default.url=r2dbc:pool:postgresql://%1$s/postgres
                    r2dbc.datasources.default.username=%2$s
                    r2dbc.datasources.default.password=%3$s
                    """.formatted(
                            own.address(), own.user(), own.password().reveal()));
            Files.writeString(folder.resolve("notes.http"), "POST /notes");

            Distribution.run(
                    folder, Map.of(), "app --quick --rate 20 --contender service.jar --requests notes.http --out run");

            assertThat(summary().at("/cells/0/calls").asLong()).isPositive();
            assertThat(summary().at("/cells/0/errors").asLong()).isZero();
            assertThat(session.number("select count(*) from note")).isZero();
        }
    }
}
