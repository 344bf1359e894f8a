package dev.pgduel.logimport.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Undoes what syslog and the journal do to a message. PostgreSQL sends one chunk for each line, and for each 900 bytes of a
 * long line, and numbers them as in {@code [12-3]}. Syslog then writes control characters in octal, as in {@code #011}.
 */
final class SyslogChunks {
    private static final Pattern NUMBERS = Pattern.compile("\\[(\\d{1,18})-(\\d{1,9})](?: |$)");

    /** A chunk ends before a space where it can. Otherwise it is 900 bytes, less a character that does not fit. */
    private static final int FULL_CHUNK_BYTES = 897;

    /** journalctl prints a tab as these. */
    private static final String TAB_AS_SPACES = " ".repeat(8);

    private static final int MOST_PROCESSES = 50_000;

    private record Chunk(long message, int number, String text) {}

    private final Consumer<Line> next;
    private final Map<String, Chunk> lastChunks = new HashMap<>();

    SyslogChunks(Consumer<Line> next) {
        this.next = next;
    }

    void take(Line line, String pid) {
        Matcher numbers = NUMBERS.matcher(line.text());
        boolean numbered = numbers.lookingAt();
        String text = line.text()
                .substring(numbered ? numbers.end() : 0)
                .replace("#011", "\t")
                .replace("#012", "\n")
                .replace("#015", "\r");
        text = text.startsWith(TAB_AS_SPACES) ? "\t" + text.substring(TAB_AS_SPACES.length()) : text;
        Line.Link link = numbered
                ? link(
                        line.source(),
                        new Chunk(Long.parseLong(numbers.group(1)), Integer.parseInt(numbers.group(2)), text))
                : Line.Link.NEW_LINE;
        for (String each : text.split("\n", -1)) {
            next.accept(new Line(line.number(), each, line.source(), line.millis(), numbered ? pid : "", link));
            link = Line.Link.NEW_LINE;
        }
    }

    private Line.Link link(String source, Chunk chunk) {
        if (lastChunks.size() > MOST_PROCESSES) {
            lastChunks.clear();
        }
        Chunk last = lastChunks.put(source, chunk);
        if (chunk.number == 1) {
            return Line.Link.NEW_LINE;
        }
        if (last == null || last.message != chunk.message || last.number + 1 != chunk.number) {
            return Line.Link.AFTER_GAP;
        }
        boolean continues = chunk.text.startsWith(" ")
                || (last.text.getBytes(UTF_8).length >= FULL_CHUNK_BYTES && !chunk.text.startsWith("\t"));
        return continues && StderrLog.Heading.of(chunk.text).isEmpty() ? Line.Link.SAME_LINE : Line.Link.NEW_LINE;
    }
}
