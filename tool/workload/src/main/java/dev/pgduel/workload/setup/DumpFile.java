package dev.pgduel.workload.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.Programs;
import dev.pgduel.testbed.ScratchFolder;
import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.input.ReaderInputStream;

/** Opens any form that pg_dump writes as a stream of SQL. The form is told by a file's first bytes, and never by its name. */
final class DumpFile {
    private static final int TAR_MARK_AT = 257;

    private DumpFile() {}

    /** Whether a folder is the output of {@code pg_dump -Fd}. */
    static boolean isArchive(Path folder) {
        return Files.exists(folder.resolve("toc.dat"));
    }

    static InputStream open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            return restored(file);
        }
        InputStream bytes = new BufferedInputStream(Files.newInputStream(file));
        bytes.mark(TAR_MARK_AT * 2);
        String head = new String(bytes.readNBytes(TAR_MARK_AT * 2), ISO_8859_1);
        bytes.reset();
        if (head.startsWith("\u001f\u008b")) {
            return text(new GZIPInputStream(bytes, 1 << 16));
        }
        String unzipper = head.startsWith("(\u00b5/\u00fd") ? "zstd" : head.startsWith("\u0004\"M\u0018") ? "lz4" : "";
        if (unzipper.isEmpty() && !head.startsWith("PGDMP") && !head.startsWith("ustar", TAR_MARK_AT)) {
            return text(bytes);
        }
        bytes.close();
        return unzipper.isEmpty()
                ? restored(file)
                : outputOf(
                        Programs.onPath(unzipper)
                                .orElseThrow(() -> new BadInputException(file + " is compressed with " + unzipper
                                        + ", which is not installed. Install it, or give the plain dump.")),
                        file,
                        "-dc");
    }

    /** Editors may start a file with a byte order mark, and PowerShell saves the output of pg_dump as UTF-16. */
    private static InputStream text(InputStream bytes) throws IOException {
        BOMInputStream marked = BOMInputStream.builder()
                .setInputStream(bytes)
                .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
                .get();
        return !marked.hasBOM() || marked.hasBOM(ByteOrderMark.UTF_8)
                ? marked
                : ReaderInputStream.builder()
                        .setReader(new InputStreamReader(marked, marked.getBOMCharsetName()))
                        .setCharset(UTF_8)
                        .get();
    }

    /** With no database named, pg_restore connects to nothing and prints the SQL. */
    private static InputStream restored(Path archive) throws IOException {
        Path program = PostgresBinaries.installed()
                .map(binaries -> binaries.program("pg_restore"))
                .filter(Files::isExecutable)
                .or(() -> Programs.onPath("pg_restore"))
                .orElseThrow(() -> new BadInputException(archive
                        + " is an archive of pg_dump, which only pg_restore can read. Install it with apt install postgresql-client,"
                        + " dnf install postgresql or brew install libpq, or dump again with --format=plain."));
        return outputOf(program, archive, "--file=-");
    }

    private static InputStream outputOf(Path program, Path file, String option) throws IOException {
        ScratchFolder scratch = new ScratchFolder();
        Path errors = scratch.path().resolve("errors");
        Process process = new ProcessBuilder(
                        program.toString(), option, file.toAbsolutePath().toString())
                .redirectError(errors.toFile())
                .start();
        process.getOutputStream().close();
        return new FilterInputStream(process.getInputStream()) {
            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                int count = super.read(into, offset, length);
                if (count < 0 && process.onExit().join().exitValue() != 0) {
                    throw new BadInputException(program.getFileName() + " cannot read " + file
                            + ". If a newer release made the file, install that release, or dump again with --format=plain. It says:\n"
                            + Programs.tail(errors));
                }
                return count;
            }

            @Override
            public void close() {
                Programs.kill(process.toHandle());
                scratch.close();
            }
        };
    }
}
