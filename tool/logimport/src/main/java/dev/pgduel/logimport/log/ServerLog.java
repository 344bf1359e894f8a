package dev.pgduel.logimport.log;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import dev.pgduel.api.BadInputException;
import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.store.Json;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Numbers;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.archivers.ArchiveException;
import org.apache.commons.compress.archivers.ArchiveStreamFactory;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.jspecify.annotations.Nullable;

/** One file of a PostgreSQL log. Its first lines tell its format and its wrappers, and it is read one entry at a time. */
final class ServerLog {
    /** An entry is held whole, several times over, in a heap that may be small. */
    static final int LONGEST_ENTRY = 8 << 20;

    private static final int HEAD_LINES = 5_000;
    private static final int HEAD_CHARACTERS = 2 << 20;
    private static final int MOST_WRAPPERS = 5;
    private static final Pattern JSON_ARRAY = Pattern.compile("\\s*+\\[\\s*+\\{");
    private static final Pattern STATISTICS =
            Pattern.compile("(?is)(?=.{0,2000}?\\bcalls\\b).{0,2000}?\\b(query|queryid)\\b");

    private enum Format {
        STDERR,
        CSV,
        JSON
    }

    final Path path;
    final LineCounts counts = new LineCounts();
    private final @Nullable String givenPrefix;
    private final List<Wrapper> wrappers = new ArrayList<>();
    private final Format format;
    private final long startMillis;
    private boolean isCutOff;

    /** Refuses a file that is no server log. */
    ServerLog(Path path, @Nullable String givenPrefix) {
        this.path = path;
        this.givenPrefix = givenPrefix;
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new UnusableFileException(path + " is not a file. Name the log files themselves, as in log/*.log.");
        }
        List<Line> head = unwrappedHead();
        format = formatOf(head);
        Timestamps times = new Timestamps();
        startMillis = head.stream()
                .mapToLong(line -> Math.max(line.millis(), times.latest(start(line.text(), 200))))
                .filter(millis -> millis >= 0)
                .findFirst()
                .orElse(-1);
    }

    private static String start(String text, int length) {
        return text.substring(0, Math.min(text.length(), length));
    }

    private List<Line> unwrappedHead() {
        List<Line> head = new ArrayList<>();
        long[] characters = {0};
        try (TextFile file = open()) {
            readLines(file, line -> {
                head.add(line);
                characters[0] += line.text().length();
                return head.size() < HEAD_LINES && characters[0] < HEAD_CHARACTERS;
            });
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
        for (Optional<Wrapper> found = Wrapper.around(head);
                found.isPresent() && wrappers.size() < MOST_WRAPPERS;
                found = Wrapper.around(head)) {
            wrappers.add(found.get());
            List<Line> outer = List.copyOf(head);
            head.clear();
            outer.forEach(found.get().removed(head::add));
        }
        return head;
    }

    /** The format that most lines have. A text in one format may quote a line of another. */
    private Format formatOf(List<Line> head) {
        Map<Format, Long> lines = new EnumMap<>(Format.class);
        for (Line line : head) {
            if (StructuredLog.isJson(line)) {
                lines.merge(Format.JSON, 1L, Long::sum);
            } else if (StructuredLog.isCsv(line)) {
                lines.merge(Format.CSV, 1L, Long::sum);
            } else if (StderrLog.Heading.of(line.text()).isPresent()) {
                lines.merge(Format.STDERR, 1L, Long::sum);
            }
        }
        String text =
                head.stream().limit(50).map(line -> start(line.text(), 2_000)).collect(joining("\n"));
        if (isPacked() && (lines.isEmpty() || text.contains("ustar"))) {
            throw new UnusableFileException(
                    path + " is an archive, or is compressed with something other than gzip. Unpack it first.");
        }
        if (lines.isEmpty() && !text.isBlank()) {
            throw new UnusableFileException(
                    path + ": "
                            + (STATISTICS.matcher(text).lookingAt()
                                    ? "this is an export of pg_stat_statements, which has no values and no transactions. Set log_min_duration_statement = 0 for a few minutes, and name the server's log."
                                    : "this is not a PostgreSQL log in English. Name a file that log_destination = stderr, syslog, csvlog or jsonlog wrote, with lc_messages = 'C'."));
        }
        return lines.entrySet().stream()
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(Format.STDERR);
    }

    private boolean isPacked() {
        try (InputStream bytes = new BufferedInputStream(Files.newInputStream(path))) {
            try {
                return !CompressorStreamFactory.detect(bytes).equals(CompressorStreamFactory.GZIP)
                        || isArchive(new BufferedInputStream(new GZIPInputStream(bytes)));
            } catch (CompressorException e) {
                return isArchive(bytes);
            }
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    private static boolean isArchive(InputStream bytes) {
        try {
            return ArchiveStreamFactory.detect(bytes) != null;
        } catch (ArchiveException e) {
            return false;
        }
    }

    /** The time of its first line, or -1. */
    long startMillis() {
        return startMillis;
    }

    /** Whether the file that has been read ended in the middle of a line or of its gzip stream. */
    boolean isCutOff() {
        return isCutOff;
    }

    /** Whether a filter such as {@code grep} could have taken lines out of its entries. */
    boolean hasEntriesOfSeveralLines() {
        return format == Format.STDERR;
    }

    void read(Consumer<LogEntry> entries) {
        try (TextFile file = open()) {
            StructuredLog structured = new StructuredLog(counts, entries);
            if (format == Format.CSV) {
                structured.readCsv(file, wrappers.contains(Wrapper.WINDOWS_LINE_END));
                isCutOff = file.zipCutOff() || file.endedInMidLine();
            } else if (format == Format.JSON) {
                readUnwrapped(file, structured::takeJson);
            } else {
                StderrLog text = new StderrLog(
                        file, givenPrefix == null ? null : new LinePrefix.Given(givenPrefix), counts, entries);
                readUnwrapped(file, text);
                text.finish(isCutOff);
            }
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    private void readUnwrapped(TextFile file, Consumer<Line> inner) throws IOException {
        Consumer<Line> outer = inner;
        for (int i = wrappers.size() - 1; i >= 0; i--) {
            outer = wrappers.get(i).removed(outer);
        }
        Consumer<Line> lines = outer;
        readLines(file, line -> {
            lines.accept(line);
            return true;
        });
    }

    private TextFile open() throws IOException {
        return new TextFile(path).limit("entry", LONGEST_ENTRY);
    }

    /** Reads lines for as long as the predicate asks for more. A BufferedReader would also end one at a carriage return, which a value may hold. */
    private void readLines(TextFile file, Predicate<Line> wantsMore) throws IOException {
        char[] buffer = new char[8_192];
        StringBuilder line = new StringBuilder();
        long number = 0;
        for (int count = file.read(buffer); count >= 0; count = file.read(buffer)) {
            String chunk = new String(buffer, 0, count);
            if (number == 0 && line.isEmpty() && JSON_ARRAY.matcher(chunk).lookingAt()) {
                readArray(wantsMore);
                return;
            }
            int start = 0;
            for (int end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
                file.nextRecord();
                String text = line.isEmpty()
                        ? chunk.substring(start, end)
                        : line.append(chunk, start, end).toString();
                if (!wantsMore.test(new Line(++number, text))) {
                    return;
                }
                line.setLength(0);
                start = end + 1;
            }
            line.append(chunk, start, count);
        }
        Line last = new Line(++number, line.toString());
        // A line of JSON shows by itself that it is whole.
        isCutOff = file.zipCutOff() || (!line.isEmpty() && last.json().isMissingNode());
        if (!line.isEmpty()) {
            boolean unused = wantsMore.test(last);
        }
    }

    /** {@code gcloud logging read} prints one array. Each of its elements stands for a line. */
    private void readArray(Predicate<Line> wantsMore) throws IOException {
        try (TextFile file = open();
                MappingIterator<JsonNode> elements =
                        Json.MAPPER.readerFor(JsonNode.class).readValues(file)) {
            while (elements.hasNextValue()
                    && wantsMore.test(new Line(
                            elements.getCurrentLocation().getLineNr(),
                            elements.nextValue().toString()))) {
                file.nextRecord();
            }
        } catch (JsonProcessingException e) {
            isCutOff = true;
        }
    }

    /** Refuses an entry that has grown past the limit. */
    static StringBuilder withinLimit(StringBuilder text) {
        if (text.length() > LONGEST_ENTRY) {
            throw new BadInputException("One entry of the log is over the limit of " + Numbers.plain(LONGEST_ENTRY)
                    + " characters. Cut it out of the file, or take another period.");
        }
        return text;
    }
}
