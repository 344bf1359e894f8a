package dev.pgduel.workload.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.results.store.UnusableFileException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/**
 * The SQL of {@code --setup}, {@code --data} or {@code --teardown}: texts, scripts, dumps and folders of migrations, in order.
 * It has no variables, and each statement is committed by itself. Files are read only while they run, so their size has no limit.
 */
public final class PlainSql {
    /**
     * One value of the option.
     *
     * @param file its file or folder, or null if it was given as text
     */
    public record Part(String origin, @Nullable Path file, String text) {
        InputStream open() throws IOException {
            return file == null ? new ByteArrayInputStream(text.getBytes(UTF_8)) : DumpFile.open(file);
        }

        private static Part of(Path file) {
            return new Part(file.toString(), file, "");
        }
    }

    private final List<Part> given;
    private final List<Part> scripts = new ArrayList<>();

    /** Takes the values of an option, each of which is SQL, or {@code @} and a file or a folder. */
    public PlainSql(String option, List<String> values) {
        given = values.stream()
                .map(value ->
                        value.startsWith("@") ? Part.of(Path.of(value.substring(1))) : new Part(option, null, value))
                .toList();
        given.forEach(part -> scripts.addAll(scriptsOf(part)));
    }

    private static List<Part> scriptsOf(Part part) {
        Path file = part.file;
        try {
            if (file == null) {
                return List.of(part);
            }
            if (Files.isDirectory(file)) {
                return DumpFile.isArchive(file)
                        ? List.of(part)
                        : Migrations.in(file).stream().map(Part::of).toList();
            }
            // A file may be read twice, and a pipe cannot be.
            if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
                throw new BadInputException(file + " is a pipe or a device. Save the SQL in a file, and name that.");
            }
            return List.of(part);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }

    /** The values as the user gave them. */
    public List<Part> parts() {
        return given;
    }

    /** A checksum of the texts and of the files' names. A run keeps that of each file's content apart. */
    public String checksum() {
        return DigestUtils.sha256Hex(scripts.stream()
                .map(part -> part.file == null ? part.text : String.valueOf(part.file.getFileName()))
                .toList()
                .toString());
    }

    /** The files that it runs. */
    public List<Path> files() {
        return scripts.stream()
                .flatMap(part -> Stream.ofNullable(part.file))
                .map(file -> Files.isDirectory(file) ? file.resolve("toc.dat") : file)
                .toList();
    }

    /** Reads all of it, and refuses what cannot run, so that a server of the user's is not changed by half of it. */
    public void check(Database database, boolean isPrivate) {
        read(new SqlLoad(database, isPrivate, true));
    }

    /** Runs every statement, and stops at the first that the server refuses. */
    public void run(Database database, boolean isPrivate) {
        if (!isPrivate) {
            check(database, false);
        }
        read(new SqlLoad(database, isPrivate, false));
        if (isPrivate) {
            Vacuum.all(database);
        }
    }

    private void read(SqlLoad load) {
        for (Part script : scripts) {
            try (InputStream in = script.open();
                    load) {
                load.play(new SqlStream(script.origin, in));
            } catch (IOException e) {
                throw UnusableFileException.of("read", Path.of(script.origin), e);
            }
        }
    }
}
