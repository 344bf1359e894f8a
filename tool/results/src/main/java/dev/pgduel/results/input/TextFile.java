package dev.pgduel.results.input;

import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import dev.pgduel.results.text.Numbers;
import dev.pgduel.results.text.Printable;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.XmlStreamReader;

/** A user's file as text, unzipped, with a limit on how much of it one record may take. */
public final class TextFile extends Reader {
    static final int LONGEST_LINE = 1 << 20;

    private static final int CHUNK = 8_192;

    private final Path path;
    private final Reader text;
    private long allowance = LONGEST_LINE;
    private String unit = "line";
    private long taken;
    private char last = '\n';
    private boolean ended;
    private boolean zipCutOff;

    public TextFile(Path path) throws IOException {
        this.path = path;
        InputStream bytes = new BufferedInputStream(Files.newInputStream(path));
        bytes.mark(2);
        boolean zipped = (bytes.read() | bytes.read() << 8) == GZIPInputStream.GZIP_MAGIC;
        bytes.reset();
        // Despite its name, this reads any text: by its byte order mark or XML declaration, and otherwise as UTF-8.
        text = XmlStreamReader.builder()
                .setInputStream(zipped ? unzipped(bytes) : bytes)
                .setLenient(true)
                .get();
    }

    private InputStream unzipped(InputStream bytes) throws IOException {
        return new GZIPInputStream(bytes, 65_536) {
            @Override
            public int read(byte[] buffer, int offset, int length) throws IOException {
                try {
                    return zipCutOff ? -1 : super.read(buffer, offset, length);
                } catch (EOFException e) {
                    zipCutOff = true;
                    return -1;
                }
            }
        };
    }

    /** Sets what one record is called, and how long it may be. */
    public TextFile limit(String record, long characters) {
        unit = record;
        allowance = characters;
        return this;
    }

    /** A record has been read whole, so the next one gets the full allowance. */
    public void nextRecord() {
        taken = 0;
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = text.read(buffer, offset, Math.min(length, CHUNK));
        if (count > 0) {
            last = buffer[offset + count - 1];
            taken += count;
        }
        ended = count < 0;
        if (taken > allowance + CHUNK) {
            throw problem("one " + unit + " is over the limit of " + Numbers.plain((double) allowance)
                    + " characters. Look for a quote that is never closed, or name a result file.");
        }
        return count;
    }

    /** Whether the reader has met the end, so that a parser's complaint means a file that was cut off. */
    public boolean ended() {
        return ended;
    }

    /** Whether the file has ended without a line break, as one that was cut off does. */
    public boolean endedInMidLine() {
        return ended && last != '\n' && last != '\r';
    }

    public boolean zipCutOff() {
        return zipCutOff;
    }

    public UnusableFileException problem(String what) {
        return new UnusableFileException(path + ": " + what);
    }

    public UnusableFileException problem(long line, String what) {
        return new UnusableFileException(path + ", line " + line + ": " + what);
    }

    public Warning cutOff() {
        return new Warning(
                Warning.Kind.TRUNCATED,
                path.getFileName() + " is cut off. What is whole was read, and the unfinished end is left out.");
    }

    /** A value from the file, short and harmless enough for a message. */
    public static String quoted(String value) {
        return "\"" + Printable.oneLine(value.length() > 60 ? value.substring(0, 60) + "..." : value) + "\"";
    }

    @Override
    public void close() throws IOException {
        text.close();
    }
}
