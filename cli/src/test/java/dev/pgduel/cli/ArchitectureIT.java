package dev.pgduel.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.pgduel.api.Driver;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds each module to the table in docs/architecture.md. */
class ArchitectureIT {
    private static JavaClasses classes;

    @BeforeAll
    static void importEveryModule() throws IOException {
        try (Stream<Path> folders = Files.find(
                Path.of(".."),
                4,
                (path, attributes) -> path.endsWith("target/classes") && !path.startsWith("../examples"))) {
            classes = new ClassFileImporter().importPaths(folders.toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "api, ''",
        "tck, api testbed",
        "jmh, api testbed",
        "server, api",
        "jmeter, ''",
        "testbed, api",
        "analysis, ''",
        "cli, api testbed analysis jmh"
    })
    void aModuleUsesOnlyThoseThatTheTableAllows(String module, String allowed) {
        String others = "dev\\.pgduel\\.(?!(" + (module + " " + allowed).strip().replace(' ', '|') + ")\\.).*";
        noClasses()
                .that()
                .resideInAPackage("dev.pgduel." + module + "..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(others)
                .check(classes);
    }

    @ParameterizedTest
    @CsvSource({
        "org.postgresql.., pgjdbc|pgadba|testbed",
        "com.zaxxer.., pgjdbc",
        "io.r2dbc.., r2dbc",
        "io.vertx.., vertx",
        "org.openjdk.jmh.., jmh",
        "org.springframework.., server",
        "org.apache.jmeter.., jmeter"
    })
    void aLibraryStaysInItsModule(String library, String modules) {
        noClasses()
                .that()
                .haveNameNotMatching("dev\\.pgduel\\.(" + modules + ")\\..*")
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(classes);
    }

    static Stream<String> adapters() {
        return classes.stream()
                .filter(type -> type.isAssignableTo(Driver.class) && type.isTopLevelClass() && !type.isInterface())
                .map(type -> type.getPackageName());
    }

    @ParameterizedTest
    @MethodSource("adapters")
    void anAdapterUsesOnlyThePromisedInterfaceAndShowsOnlyItsDriver(String adapter) {
        noClasses()
                .that()
                .resideInAPackage(adapter)
                .should()
                .dependOnClassesThat()
                .haveNameMatching("dev\\.pgduel\\.api\\.internal\\..*|(?!dev\\.pgduel\\.api\\.|" + adapter
                        + "\\.)dev\\.pgduel\\..*")
                .check(classes);
        noClasses()
                .that()
                .resideInAPackage(adapter)
                .and()
                .areNotAssignableTo(Driver.class)
                .should()
                .bePublic()
                .allowEmptyShould(true)
                .check(classes);
    }

    @Test
    void thePromisedInterfaceNeedsNoneOfTheHarness() {
        noClasses()
                .that()
                .resideInAnyPackage("dev.pgduel.api", "dev.pgduel.api.adapter")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("..internal.*")
                .check(classes);
    }

    @Test
    void theInterfaceNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAPackage("dev.pgduel.api..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("dev.pgduel.api..", "java..", "com.sun.management", "org.jspecify..")
                .check(classes);
    }
}
