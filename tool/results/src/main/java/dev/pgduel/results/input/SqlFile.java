package dev.pgduel.results.input;

import dev.pgduel.results.store.UnusableFileException;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/** A file of SQL, as an editor saved it. */
public final class SqlFile {
    private SqlFile() {}

    /** Reads a file's text with plain line ends, and refuses a file that is larger than the limit. */
    public static String read(Path path, int mostMegabytes) {
        return read(path, mostMegabytes, "Make large data with generate_series, or load it with psql.");
    }

    /** Takes what to do about a file that is too large. */
    public static String read(Path path, int mostMegabytes, String remedy) {
        int most = mostMegabytes << 20;
        try (TextFile file = new TextFile(path).limit("file", Long.MAX_VALUE / 2)) {
            StringWriter read = new StringWriter();
            IOUtils.copyLarge(file, read, 0, most + 1L);
            String text = read.toString();
            if (text.length() > most) {
                throw file.problem("it is over the limit of " + mostMegabytes + " MB. " + remedy);
            }
            String plain = text.replaceAll("\r\n?", "\n");
            Matcher unreadable = Pattern.compile("[\\uFFFD\\x00]").matcher(plain);
            if (unreadable.find()) {
                throw file.problem(
                        plain.substring(0, unreadable.end()).lines().count(),
                        "this is not UTF-8. Save the file as UTF-8.");
            }
            return plain;
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }
}
