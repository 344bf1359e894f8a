package dev.pgduel.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.apache.commons.io.IOUtils;

/** Reads the SQL files of the built-in workloads, which lie beside this class. */
final class BuiltInSql {
    private BuiltInSql() {}

    /** Returns a file's text, with the table's name in place of {@code {table}}. */
    static String read(String name, String table) {
        try {
            return IOUtils.resourceToString("/dev/pgduel/workload/" + name + ".sql", UTF_8)
                    .replace("{table}", table);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
