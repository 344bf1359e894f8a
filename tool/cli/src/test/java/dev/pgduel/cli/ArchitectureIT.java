package dev.pgduel.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.library.GeneralCodingRules;
import com.tngtech.archunit.library.dependencies.SlicesRuleDefinition;
import dev.pgduel.api.Driver;
import dev.pgduel.results.store.Measured;
import dev.pgduel.results.store.RunKind;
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
                Path.of("../.."),
                4,
                (path, attributes) -> path.endsWith("target/classes") && !path.startsWith("../../examples"))) {
            classes = new ClassFileImporter().importPaths(folders.toList());
        }
    }

    @ParameterizedTest
    @CsvSource({
        "api, ''",
        "jdbc, api",
        "harness, api",
        "tck, api harness testbed",
        "jmh, api harness testbed",
        "server, api harness",
        "jmeter, ''",
        "mongodb, api harness",
        "fence, ''",
        "testbed, api",
        "results, ''",
        "report, results",
        "workload, api harness testbed results",
        "runner, api harness testbed results workload jmh fence",
        "logimport, api harness testbed results workload",
        "cli, api harness testbed results report workload runner logimport fence"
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
        "org.postgresql.., jdbc|pgjdbc|agroal|pgadba|testbed",
        "com.zaxxer.., jdbc|pgjdbc|springjdbc",
        "io.agroal.., agroal",
        "com.mongodb.., mongodb",
        "io.r2dbc.., r2dbc|springr2dbc",
        "io.vertx.., vertx",
        "org.openjdk.jmh.., jmh",
        "picocli.., cli",
        "org.springframework.., server|springjdbc|springr2dbc",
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
                .haveNameMatching("(?!dev\\.pgduel\\.(api|jdbc|r2dbc\\.pool)\\.|" + adapter + "\\.)dev\\.pgduel\\..*")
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
    void theLibrarysJarHoldsOnlyItsTwoStablePackages() {
        assertThat(new ClassFileImporter().importPath("../../drivers/api/target/classes"))
                .extracting(JavaClass::getPackageName)
                .containsOnly("dev.pgduel.api", "dev.pgduel.api.adapter");
    }

    @Test
    void noPackageIsInACycle() {
        SlicesRuleDefinition.slices()
                .matching("dev.pgduel.(**)")
                .should()
                .beFreeOfCycles()
                .check(classes);
    }

    @Test
    void onlyTheServicesOwnPackageAndItsCommandAskForAService() {
        String own =
                ".*\\.(runner\\.service\\..*|ServiceContender|RequestWorkload|AppCommand|ServiceOptions|RunKind|Measured)";
        noClasses()
                .that()
                .haveNameNotMatching(own)
                .should()
                .dependOnClassesThat()
                .haveNameMatching(".*\\.(ServiceContender|RequestWorkload)")
                .orShould()
                .accessField(RunKind.class, "APP")
                .orShould()
                .accessField(Measured.class, "SERVICES")
                .check(classes);
    }

    @Test
    void theRunnerPrintsNothing() {
        noClasses()
                .that()
                .resideInAPackage("dev.pgduel.runner..")
                .should(GeneralCodingRules.ACCESS_STANDARD_STREAMS)
                .check(classes);
    }

    @Test
    void theInterfaceNeedsOnlyTheJdk() {
        noClasses()
                .that()
                .resideInAPackage("dev.pgduel.api..")
                .should()
                .dependOnClassesThat()
                .resideOutsideOfPackages("dev.pgduel.api..", "java..", "org.jspecify..")
                .check(classes);
    }
}
