package dev.pgduel.workload.setup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.BadInputException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a script into statements as psql does, without holding more than one in memory.
 *
 * <p>It works on bytes, because a script names its own encoding only in one of its statements, and because the data of a
 * {@code COPY} goes to the server unchanged. Every character that matters for the cutting is ASCII.
 */
final class SqlStream {
    private static final int MOST_MEGABYTES = 64;
    private static final int END = -1;

    /** The tools that keep a migration and its undoing in one file mark the second with such a comment. */
    private static final Pattern UNDO_FOLLOWS =
            Pattern.compile("(?i)--\\s*(\\+goose down|\\+migrate down|migrate:down|//@UNDO)\\b.*");

    private static final Pattern DUMPED_FROM = Pattern.compile("-- Dumped from database version (\\d+).*");

    /** A statement without its semicolon, or a line that starts with a backslash. */
    record Statement(long line, String sql) {}

    private final String origin;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private final ByteArrayOutputStream taken = new ByteArrayOutputStream();
    private int at;
    private int filled;
    private long line = 1;

    /** The encoding of the statements from here on. */
    Charset charset = UTF_8;

    /** Whether a backslash escapes a quote in a plain string, as it did by default before PostgreSQL 9.1. */
    boolean backslashEscapes;

    /** The major release of the server that a dump came from, or 0. */
    int dumpedRelease;

    SqlStream(String origin, InputStream in) {
        this.origin = origin;
        this.in = in;
    }

    /** Returns the next statement, or null at the end. */
    @Nullable
    Statement next() throws IOException {
        if (!skipGaps()) {
            return null;
        }
        long start = line;
        if (peek(0) == '\\') {
            takeLine();
        } else {
            takeStatement();
        }
        try {
            return new Statement(
                    start,
                    charset.newDecoder()
                            .decode(ByteBuffer.wrap(taken.toByteArray()))
                            .toString()
                            .strip());
        } catch (CharacterCodingException e) {
            throw mistake(
                    start,
                    "this is not " + charset
                            + ". Save the file as UTF-8, or start it with its encoding, as in SET client_encoding = 'LATIN1';");
        }
    }

    private boolean skipGaps() throws IOException {
        for (taken.reset(); peek(0) != END; taken.reset()) {
            if (isNext("--")) {
                takeLine();
                String comment = taken.toString(ISO_8859_1);
                Matcher dumped = DUMPED_FROM.matcher(comment);
                dumpedRelease = dumped.matches() ? Integer.parseInt(dumped.group(1)) : dumpedRelease;
                if (UNDO_FOLLOWS.matcher(comment).matches()) {
                    return false;
                }
            } else if (isNext("/*")) {
                takeComment();
            } else if (Character.isWhitespace(peek(0)) || peek(0) == ';') {
                take();
            } else {
                return true;
            }
        }
        return false;
    }

    /** A semicolon ends nothing between brackets, or in the body of a BEGIN ATOMIC. */
    private void takeStatement() throws IOException {
        int brackets = 0;
        int blocks = 0;
        String before = "";
        for (int next = peek(0); next != END && (next != ';' || brackets > 0 || blocks > 0); next = peek(0)) {
            if (isWordPart(next) && next != '$') {
                String word = takeWord();
                if ((word.equals("atomic") && before.equals("begin")) || (blocks > 0 && word.equals("case"))) {
                    blocks++;
                } else if (blocks > 0 && word.equals("end")) {
                    blocks--;
                } else if (word.equals("e") && peek(0) == '\'') {
                    takeQuoted(true);
                }
                before = word;
            } else if (next == '\'' || next == '"') {
                takeQuoted(next == '\'' && backslashEscapes);
            } else if (next == '$') {
                takeDollarQuoted();
            } else if (isNext("--")) {
                takeLine();
            } else if (isNext("/*")) {
                takeComment();
            } else if (next == '\\') {
                throw mistake(line, "this is a command of psql or pgbench. Give plain SQL here.");
            } else {
                brackets += next == '(' ? 1 : next == ')' ? -1 : 0;
                take();
            }
        }
    }

    private static boolean isWordPart(int next) {
        return next >= 0x80 || next == '_' || next == '$' || Character.isLetterOrDigit(next);
    }

    private String takeWord() throws IOException {
        StringBuilder word = new StringBuilder();
        while (isWordPart(peek(0))) {
            word.append(Character.toLowerCase((char) take()));
        }
        return word.toString();
    }

    private void takeQuoted(boolean escapes) throws IOException {
        long start = line;
        int quote = take();
        for (int next = take(); next != quote || peek(0) == quote; next = take()) {
            if (next == END) {
                throw mistake(start, "this quote is never closed. Close it.");
            }
            if (next == quote || (escapes && next == '\\')) {
                take();
            }
        }
    }

    private void takeDollarQuoted() throws IOException {
        long start = line;
        StringBuilder tag = new StringBuilder().append((char) take());
        while (isWordPart(peek(0)) && peek(0) != '$') {
            tag.append((char) take());
        }
        if (peek(0) != '$') {
            return;
        }
        String quote = tag.append((char) take()).toString();
        while (!isNext(quote)) {
            if (take() == END) {
                throw mistake(start, "this quote is never closed. Close it.");
            }
        }
        take(quote.length());
    }

    private void takeComment() throws IOException {
        long start = line;
        int depth = 0;
        do {
            int step = isNext("/*") ? 1 : isNext("*/") ? -1 : 0;
            if (peek(0) == END) {
                throw mistake(start, "this comment is never closed. Close it.");
            }
            depth += step;
            take(step == 0 ? 1 : 2);
        } while (depth > 0);
    }

    private void takeLine() throws IOException {
        while (peek(0) != END && peek(0) != '\n' && peek(0) != '\r') {
            take();
        }
    }

    /** Returns the data of the {@code COPY} that has just been read. Read it to its end before the next statement. */
    InputStream copyData(Statement copy) throws IOException {
        takeLine();
        take(isNext("\r\n") ? 2 : 1);
        return new InputStream() {
            private boolean atLineStart = true;
            private boolean ended;

            @Override
            public int read() throws IOException {
                byte[] one = new byte[1];
                return read(one, 0, 1) < 0 ? END : one[0] & 0xff;
            }

            @Override
            public int read(byte[] into, int offset, int length) throws IOException {
                if (!ended && atLineStart && isNext("\\.") && (peek(2) == END || peek(2) == '\n' || peek(2) == '\r')) {
                    at += 2;
                    ended = true;
                }
                if (ended) {
                    return END;
                }
                if (peek(0) == END) {
                    throw mistake(
                            copy.line,
                            "the data of this COPY has no end, so the file may have been cut short. A line that holds only \\. ends it.");
                }
                // Whole lines pass at once, up to one that may be the end mark.
                int from = at;
                int limit = Math.min(filled, at + length);
                at = endOfRows(from, limit);
                atLineStart = buffer[at - 1] == '\n';
                System.arraycopy(buffer, from, into, offset, at - from);
                return at - from;
            }
        };
    }

    /** Counts the lines in a part of the buffer, and returns where the first that may be the end mark starts. */
    private int endOfRows(int from, int limit) {
        byte[] bytes = buffer;
        for (int i = from; i < limit; i++) {
            if (bytes[i] == '\n') {
                line++;
                if (i + 2 >= filled || (bytes[i + 1] == '\\' && bytes[i + 2] == '.')) {
                    return i + 1;
                }
            }
        }
        return limit;
    }

    private boolean isNext(String text) throws IOException {
        for (int i = 0; i < text.length(); i++) {
            if (peek(i) != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private int peek(int ahead) throws IOException {
        if (at + ahead >= filled) {
            System.arraycopy(buffer, at, buffer, 0, filled - at);
            filled -= at;
            at = 0;
            filled += in.readNBytes(buffer, filled, buffer.length - filled);
        }
        return at + ahead < filled ? buffer[at + ahead] & 0xff : END;
    }

    private void take(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            take();
        }
    }

    private int take() throws IOException {
        int next = peek(0);
        if (next == 0) {
            throw mistake(line, "this is not text. Give SQL, or a dump that pg_dump has made.");
        }
        if (taken.size() > MOST_MEGABYTES << 20) {
            throw mistake(
                    line,
                    "one statement is over the limit of " + MOST_MEGABYTES
                            + " MB. Look for a quote that is never closed, or give the rows with COPY.");
        }
        if (next != END) {
            at++;
            line += next == '\n' ? 1 : 0;
            taken.write(next);
        }
        return next;
    }

    BadInputException mistake(long where, String problem) {
        return new BadInputException(origin + ", line " + where + ": " + problem);
    }
}
