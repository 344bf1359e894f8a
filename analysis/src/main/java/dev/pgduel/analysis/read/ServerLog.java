package dev.pgduel.analysis.read;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import dev.pgduel.format.Json;
import dev.pgduel.format.UnusableFileException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** A PostgreSQL server log in any of its three formats, which is read one entry at a time. */
public final class ServerLog {
    /** An entry is held whole, several times over, in a heap that may be small. */
    static final int LONGEST_ENTRY = 8 << 20;

    private static final int HEAD_CHARACTERS = 65_536;
    private static final int EXAMPLES = 500;
    private static final Set<String> SEVERITIES =
            Set.of("LOG", "ERROR", "FATAL", "PANIC", "WARNING", "NOTICE", "INFO", "DEBUG");
    private static final Set<String> PARTS =
            Set.of("DETAIL", "HINT", "QUERY", "CONTEXT", "LOCATION", "STATEMENT", "BACKTRACE");
    private static final Pattern JSON = Pattern.compile("(?m)^\\{\"timestamp\":.*\"(error_severity|session_id)\":");
    private static final Pattern CSV =
            Pattern.compile("(?m)^\"?\\d{4}-\\d\\d-\\d\\d [^,\\n]*,.*,\"?[\\da-f]+\\.[\\da-f]+\"?,\"?\\d+\"?,");
    private static final Pattern STDERR = Pattern.compile("(?m)^.{0,500}?(LOG|ERROR|FATAL|DETAIL):  ");
    private static final Pattern STATISTICS =
            Pattern.compile("(?i)\\A(?=[\\s\\S]{0,2000}?\\bcalls\\b)[\\s\\S]{0,2000}?\\b(query|queryid)\\b");
    private static final Pattern VERBOSE_CODE = Pattern.compile("[\\dA-Z]{5}: ");

    private final Path path;
    private final String head;
    private final boolean windowsLineEnds;
    private final LogPrefix clock = LogPrefix.forTimes();

    private ServerLog(Path path, String head) {
        this.path = path;
        this.head = head;
        // Only then is a carriage return no part of a value.
        windowsLineEnds = head.contains("\r\n") && head.indexOf("\r\n") < head.indexOf('\n');
    }

    /** Whether a file that starts so is a server log. */
    static boolean startsAs(String head) {
        return Stream.of(JSON, CSV, STDERR)
                .anyMatch(format -> format.matcher(head).find());
    }

    /** Refuses a file that is no server log. */
    public static ServerLog of(Path path) {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw new UnusableFileException(path + " is not a file. Name the log files themselves, as in log/*.log.");
        }
        try (TextFile file = new TextFile(path)) {
            char[] buffer = new char[HEAD_CHARACTERS];
            String head = new String(buffer, 0, IOUtils.read(file, buffer));
            if (!head.isBlank() && !startsAs(head)) {
                throw file.problem(
                        STATISTICS.matcher(head).find()
                                ? "this is an export of pg_stat_statements, which has no values and no transactions. Set log_min_duration_statement = 0 for a few minutes, and name the server's log."
                                : "this is not a PostgreSQL log in English. Name a file that log_destination = stderr, csvlog or jsonlog wrote, with lc_messages = 'C'.");
            }
            return new ServerLog(path, head);
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    /** The time of its first entry, by which several files are put in order. */
    public long startMillis() {
        return clock.millis(head);
    }

    public void read(Consumer<LogEntry> entries) {
        try (TextFile file = new TextFile(path).limit("entry", LONGEST_ENTRY)) {
            if (JSON.matcher(head).find()) {
                lines(file, line -> {
                    file.nextRecord();
                    json(line).ifPresent(entries);
                });
            } else if (position(CSV) < position(STDERR)) {
                csv(file, entries);
            } else {
                new Stderr(file, entries).read();
            }
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    private int position(Pattern format) {
        Matcher found = format.matcher(head);
        return found.find() ? found.start() - (format.equals(CSV) ? 1 : 0) : Integer.MAX_VALUE;
    }

    /** A BufferedReader would also end a line at a carriage return, which a value may hold. */
    private void lines(TextFile file, Consumer<String> lines) throws IOException {
        char[] buffer = new char[HEAD_CHARACTERS];
        StringBuilder line = new StringBuilder();
        for (int count = file.read(buffer); count >= 0; count = file.read(buffer)) {
            String chunk = new String(buffer, 0, count);
            int start = 0;
            for (int end = chunk.indexOf('\n'); end >= 0; end = chunk.indexOf('\n', start)) {
                line.append(chunk, start, end);
                boolean strip = windowsLineEnds && !line.isEmpty() && line.charAt(line.length() - 1) == '\r';
                lines.accept(line.substring(0, line.length() - (strip ? 1 : 0)));
                line.setLength(0);
                start = end + 1;
            }
            line.append(chunk, start, count);
        }
        if (!line.isEmpty()) {
            lines.accept(line.toString());
        }
    }

    /** A line that is not an entry is the output of some other program, or the cut-off end of the file. */
    private Optional<LogEntry> json(String line) {
        try {
            JsonNode entry = Json.MAPPER.readTree(line);
            Function<String, String> field = name -> entry.path(name).asText("");
            return Optional.of(new LogEntry(
                    field.apply("session_id"),
                    clock.millis(field.apply("timestamp")),
                    field.apply("user"),
                    field.apply("dbname"),
                    "",
                    field.apply("error_severity"),
                    field.apply("message"),
                    field.apply("detail"),
                    field.apply("statement"),
                    false));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    private void csv(TextFile file, Consumer<LogEntry> entries) {
        try {
            for (CsvRecord record : CsvReader.builder()
                    .allowExtraFields(true)
                    .allowMissingFields(true)
                    .allowExtraCharsAfterClosingQuote(true)
                    .maxBufferSize(2 * LONGEST_ENTRY)
                    .ofCsvRecord(file)) {
                file.nextRecord();
                // Every release has these twenty columns, so a record with fewer was cut off.
                if (record.getFieldCount() >= 20) {
                    IntFunction<String> field = column ->
                            windowsLineEnds ? record.getField(column).replace("\r\n", "\n") : record.getField(column);
                    entries.accept(new LogEntry(
                            field.apply(5),
                            clock.millis(field.apply(0)),
                            field.apply(1),
                            field.apply(2),
                            "",
                            field.apply(11),
                            field.apply(13),
                            field.apply(14),
                            field.apply(19),
                            false));
                }
            }
        } catch (CsvParseException | UncheckedIOException e) {
            if (e.getCause() instanceof UnusableFileException refusal) {
                throw refusal;
            }
            if (!file.ended()) {
                throw file.problem(
                        "it cannot be read as a csvlog. " + e.getMessage() + ". Name the file as the server wrote it.");
            }
        }
    }

    /** Gathers the lines of each entry. The first statements wait until the prefix has been learnt from them. */
    private final class Stderr {
        private final TextFile file;
        private final Consumer<LogEntry> entries;
        private final List<Lines> waiting = new ArrayList<>();
        private @Nullable LogPrefix prefix;
        private @Nullable Lines entry;
        private StringBuilder part = new StringBuilder();
        private long waitingCharacters;

        private record Lines(
                String prefix, String severity, StringBuilder message, StringBuilder detail, StringBuilder statement) {}

        Stderr(TextFile file, Consumer<LogEntry> entries) {
            this.file = file;
            this.entries = entries;
        }

        void read() throws IOException {
            lines(file, this::take);
            Lines last = entry;
            if (last != null && prefix == null && isWanted(last)) {
                waiting.add(last);
                learn(file.endedInMidLine());
            } else {
                learn(false);
                if (last != null && isWanted(last)) {
                    send(last, file.endedInMidLine());
                }
            }
        }

        private void take(String line) {
            if (line.startsWith("\t")) {
                part.append('\n').append(line, 1, line.length());
                return;
            }
            part = new StringBuilder(0);
            for (int colon = line.indexOf(":  "); colon >= 0; colon = line.indexOf(":  ", colon + 1)) {
                String word = wordBefore(line, colon);
                if (SEVERITIES.contains(word)) {
                    finish();
                    boolean coded = line.length() > colon + 9
                            && line.charAt(colon + 8) == ':'
                            && VERBOSE_CODE
                                    .matcher(line)
                                    .region(colon + 3, line.length())
                                    .lookingAt();
                    part = new StringBuilder(line.substring(colon + (coded ? 10 : 3)));
                    entry = new Lines(
                            line.substring(0, colon - word.length()),
                            word,
                            part,
                            new StringBuilder(0),
                            new StringBuilder(0));
                    return;
                }
                if (PARTS.contains(word)) {
                    if (entry != null && (word.equals("DETAIL") || word.equals("STATEMENT"))) {
                        part = (word.equals("DETAIL") ? entry.detail : entry.statement)
                                .append(line, colon + 3, line.length());
                    }
                    return;
                }
            }
        }

        /** A prefix need not end in a space. */
        private static String wordBefore(String line, int colon) {
            int start = colon;
            while (start > 0 && colon - start < 9 && line.charAt(start - 1) >= 'A' && line.charAt(start - 1) <= 'Z') {
                String word = line.substring(--start, colon);
                if (colon - start >= 3 && (SEVERITIES.contains(word) || PARTS.contains(word))) {
                    return word;
                }
            }
            return "";
        }

        private static boolean isWanted(Lines lines) {
            return !lines.severity.equals("LOG")
                    || Stream.of("duration: ", "statement: ", "execute ", "connection authorized: ", "disconnection: ")
                            .anyMatch(start -> lines.message.length() >= start.length()
                                    && lines.message
                                            .substring(0, start.length())
                                            .equals(start));
        }

        private void finish() {
            file.nextRecord();
            if (entry == null || !isWanted(entry)) {
                return;
            }
            if (prefix != null) {
                send(entry, false);
            } else if (entry.severity.equals("LOG") || !waiting.isEmpty()) {
                waiting.add(entry);
                waitingCharacters += entry.message.length() + entry.detail.length();
                if (waiting.size() == EXAMPLES || waitingCharacters > LONGEST_ENTRY) {
                    learn(false);
                }
            }
        }

        private void learn(boolean lastMayBeCut) {
            List<String> examples = waiting.stream()
                    .filter(lines -> lines.severity.equals("LOG"))
                    .map(Lines::prefix)
                    .toList();
            if (!examples.isEmpty()) {
                prefix = LogPrefix.learn(examples)
                        .orElseThrow(
                                () -> file.problem(
                                        "its lines have no process or session id, so its transactions cannot be told apart. Add %p to log_line_prefix, as in '%m [%p] %u@%d '."));
                IntStream.range(0, waiting.size())
                        .forEach(i -> send(waiting.get(i), lastMayBeCut && i == waiting.size() - 1));
            }
            waiting.clear();
        }

        private void send(Lines lines, boolean mayBeCut) {
            LogPrefix known = requireNonNull(prefix);
            entries.accept(new LogEntry(
                    known.session(lines.prefix),
                    known.millis(lines.prefix),
                    LogPrefix.user(lines.prefix),
                    LogPrefix.database(lines.prefix),
                    lines.prefix,
                    lines.severity,
                    lines.message.toString(),
                    lines.detail.toString(),
                    lines.statement.toString(),
                    mayBeCut));
        }
    }
}
