package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Database;
import dev.pgduel.runner.scenario.ServiceContender;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JarSettingsTest {
    private static final Database GIVEN = Database.parse("postgres://me@127.0.0.1:5/db");

    @TempDir
    Path folder;

    private Path jar(String name, String mainClass, String... files) throws IOException {
        java.util.jar.Manifest manifest = new java.util.jar.Manifest();
        manifest.getMainAttributes().putValue("Manifest-Version", "1.0");
        manifest.getMainAttributes().putValue("Main-Class", mainClass);
        Files.createDirectories(folder.resolve(name).getParent());
        try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(folder.resolve(name)), manifest)) {
            for (int i = 0; i < files.length; i += 2) {
                jar.putNextEntry(new ZipEntry(files[i]));
                jar.write(files[i + 1].getBytes(UTF_8));
            }
        }
        return folder.resolve(name);
    }

    private Map<String, String> variables(Map<String, String> given, String... files) throws IOException {
        return ServiceAddresses.of(
                        8080,
                        GIVEN,
                        "a",
                        new JarSettings(ServiceContender.of(null, jar("a.jar", "a.Main", files), Map.of()), given))
                .variables();
    }

    @Test
    void theParametersOfItsOwnUrlAreCarriedOverWithoutThoseOfItsServer() throws IOException {
        String[] files = {
            "BOOT-INF/classes/application.yml",
            "spring:\n  datasource:\n    url: ${URL:jdbc:postgresql://db/x?stringtype=unspecified&password=p&sslmode=require}",
            "BOOT-INF/classes/application-bulk.properties",
            "spring.datasource.url=jdbc:postgresql://db/x?reWriteBatchedInserts=true"
        };

        assertThat(variables(Map.of(), files).get("SPRING_DATASOURCE_URL"))
                .isEqualTo("jdbc:postgresql://127.0.0.1:5/db?ApplicationName=a&stringtype=unspecified");
        assertThat(variables(Map.of("SPRING_PROFILES_ACTIVE", "bulk"), files).get("SPRING_DATASOURCE_URL"))
                .endsWith("=a&reWriteBatchedInserts=true");
    }

    @Test
    void urlsThatDisagreeAreRefusedWithAPropertyThatSettlesIt() throws IOException {
        String[] files = {
            "application.yml",
            "spring.datasource.url: jdbc:postgresql://db/x\n---\nspring.datasource.url: jdbc:postgresql://db/x?stringtype=unspecified"
        };

        assertThatThrownBy(() -> variables(Map.of(), files))
                .hasMessageContaining("--property 'spring.datasource.url={{jdbcUrl}}&stringtype=unspecified'");
        assertThat(variables(Map.of("spring.datasource.url", "{{jdbcUrl}}&stringtype=unspecified"), files))
                .containsKey("PORT");
    }

    @Test
    void aManagementAddressGetsAPortOfItsOwn() throws IOException {
        assertThat(variables(Map.of(), "application.properties", "management.server.address=0.0.0.0"))
                .doesNotContainEntry("MANAGEMENT_SERVER_PORT", "8080")
                .containsEntry("MANAGEMENT_SERVER_ADDRESS", "127.0.0.1");
        assertThat(variables(Map.of()))
                .containsEntry("MANAGEMENT_SERVER_PORT", "8080")
                .containsKey("QUARKUS_MANAGEMENT_PORT")
                .doesNotContainKey("MANAGEMENT_SERVER_ADDRESS");
    }

    @Test
    void aPoolsMinimumFollowsItsSize() {
        assertThat(PoolProperties.arguments(2))
                .contains("-Dquarkus.datasource.jdbc.min-size=2", "-Dspring.r2dbc.pool.min-idle=2");
    }

    @Test
    void aQuarkusServiceIsItsWholeFolder() throws IOException {
        Path own = jar("app/own.jar", "x", "org/acme/Fruit.class", "");
        Path library = jar("lib/main/library.jar", "x", "io/other/A.class", "");
        Path launcher = jar("quarkus-run.jar", "io.quarkus.bootstrap.runner.QuarkusEntryPoint");
        ServiceContender service = ServiceContender.of(null, launcher, Map.of());

        assertThat(service.jars()).containsExactly(launcher, own, library);
        assertThat(service.ownPackages()).containsExactly("org.acme.");
    }
}
