package dev.pgduel.cli;

import dev.pgduel.harness.catalog.Catalog;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.spi.ToolProvider;
import org.apache.commons.io.FileUtils;
import org.postgresql.ds.PGSimpleDataSource;

/** Packs the tests' own drivers as a user packs one for the contender {@code own}. */
final class OwnDrivers {
    private OwnDrivers() {}

    /** Makes the folder {@code jars}, with those drivers and pgjdbc. */
    static void packInto(Path folder) throws IOException {
        Path jars = Files.createDirectory(folder.resolve("jars"));
        ToolProvider.findFirst("jar")
                .orElseThrow()
                .run(System.out, System.err, "cf", jars + "/own.jar", "-C", "target/test-classes", "dev");
        FileUtils.copyFileToDirectory(Catalog.jarOf(PGSimpleDataSource.class).toFile(), jars.toFile());
    }
}
