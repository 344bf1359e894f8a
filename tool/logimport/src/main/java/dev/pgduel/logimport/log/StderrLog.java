package dev.pgduel.logimport.log;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.input.TextFile;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the lines of a plain-text log into entries. Each line starts an entry or a part of one, continues a part, or is
 * unknown. An unknown line may be the rest of the entry before it, so it puts that entry in doubt.
 */
final class StderrLog implements Consumer<Line> {
    private static final String UNKNOWN_LINE = "a line after it is not PostgreSQL's, so its text may not be whole";
    private static final String LOST_CHUNK = "syslog has lost a part of it";
    private static final String CUT_OFF = "the file is cut off in it";

    /**
     * An entry waits for its further lines until this many others have begun, since the lines of sessions may
     * interleave.
     */
    private static final int MOST_WAITING = 1_000;

    private static final int EXAMPLES = 500;

    /**
     * The start of a line that begins an entry or a part of one.
     *
     * @param word its severity, such as {@code LOG}, or the name of the part, such as {@code DETAIL}
     */
    record Heading(String prefix, String word, int textStart) {
        private static final List<String> SEVERITIES =
                List.of("LOG", "ERROR", "FATAL", "PANIC", "WARNING", "NOTICE", "INFO", "DEBUG");
        private static final List<String> WORDS = Stream.concat(
                        SEVERITIES.stream(),
                        Stream.of("DETAIL", "STATEMENT", "HINT", "QUERY", "CONTEXT", "LOCATION", "BACKTRACE"))
                .toList();
        private static final Pattern SQLSTATE = Pattern.compile("[\\dA-Z]{5}: ");
        private static final int LONGEST_PREFIX = 1_000;

        static Optional<Heading> of(String line) {
            for (int colon = line.indexOf(":  ");
                    colon >= 0 && colon < LONGEST_PREFIX && !line.startsWith("\t");
                    colon = line.indexOf(":  ", colon + 1)) {
                for (String word : WORDS) {
                    if (line.startsWith(word, colon - word.length())) {
                        // log_error_verbosity = verbose puts the SQLSTATE first.
                        boolean coded = line.startsWith(": ", colon + 8)
                                && SQLSTATE.matcher(line)
                                        .region(colon + 3, line.length())
                                        .lookingAt();
                        return Optional.of(
                                new Heading(line.substring(0, colon - word.length()), word, colon + (coded ? 10 : 3)));
                    }
                }
            }
            return Optional.empty();
        }

        boolean startsEntry() {
            return SEVERITIES.contains(word);
        }
    }

    private static final class Entry {
        final Line first;
        final Heading heading;
        final StringBuilder message = new StringBuilder(0);
        final StringBuilder detail = new StringBuilder(0);
        final StringBuilder statement = new StringBuilder(0);

        LogEntry.@Nullable Origin origin;

        @Nullable
        String doubt;

        Entry(Line first, Heading heading) {
            this.first = first;
            this.heading = heading;
        }
    }

    /** The part of an entry that the next line of a source would continue. */
    private record Open(Entry entry, StringBuilder part) {}

    private final TextFile file;
    private final Consumer<LogEntry> entries;
    private final LineCounts counts;
    private final Deque<Entry> waiting = new ArrayDeque<>();
    private final Map<String, Open> bySource = new HashMap<>();
    private final Map<String, Entry> bySession = new HashMap<>();

    /** The lines from the first statement on, until there are enough to learn the prefix from. */
    private final List<Line> unread = new ArrayList<>();

    private final List<String> examples = new ArrayList<>();
    private @Nullable LinePrefix prefix;
    private @Nullable Entry last;
    private boolean prefixHasMatched;
    private long heldCharacters;

    StderrLog(TextFile file, @Nullable LinePrefix given, LineCounts counts, Consumer<LogEntry> entries) {
        this.file = file;
        this.prefix = given;
        this.counts = counts;
        this.entries = entries;
    }

    @Override
    public void accept(Line line) {
        if (prefix != null) {
            take(line, prefix);
            return;
        }
        Heading.of(line.text())
                .filter(heading -> LogEntry.showsStatement(line.text().substring(heading.textStart)))
                .ifPresent(heading -> examples.add(heading.prefix));
        unread.add(line);
        heldCharacters += line.text().length() + 100;
        if (examples.size() == EXAMPLES || heldCharacters > ServerLog.LONGEST_ENTRY) {
            learnPrefix();
        }
    }

    private void learnPrefix() {
        boolean syslogNamesSessions =
                unread.stream().anyMatch(line -> !line.pid().isEmpty());
        LinePrefix learnt = examples.isEmpty() || syslogNamesSessions
                ? LinePrefix.Recognised.withoutSession()
                : LinePrefix.Recognised.from(examples)
                        .orElseThrow(() -> file.problem(
                                "it is not clear which number at the start of its lines is the process id. "
                                        + LinePrefix.ASK));
        heldCharacters = 0;
        unread.forEach(line -> take(line, learnt));
        unread.clear();
        prefix = examples.isEmpty() ? null : learnt;
    }

    private void take(Line line, LinePrefix form) {
        String text = line.text();
        Open open = bySource.get(line.source());
        if (open != null && line.link() == Line.Link.AFTER_GAP) {
            open.entry.doubt = LOST_CHUNK;
        }
        Heading heading =
                line.link() == Line.Link.SAME_LINE ? null : Heading.of(text).orElse(null);
        if (heading != null) {
            start(line, heading, form);
        } else if (open != null && line.link() == Line.Link.SAME_LINE) {
            append(open, text, 0);
        } else if (open != null && text.startsWith("\t")) {
            counts.continuations++;
            open.part.append('\n');
            append(open, text, 1);
        } else if (!text.isBlank()) {
            counts.unknown(line.number());
            if (open != null) {
                open.entry.doubt = UNKNOWN_LINE;
            }
        }
    }

    private void start(Line line, Heading heading, LinePrefix form) {
        LogEntry.Origin origin = form.read(heading.prefix)
                .filter(read -> !read.session().isEmpty() || !line.pid().isEmpty())
                .map(read -> new LogEntry.Origin(
                        // Two containers may have the same process ids.
                        line.source() + " " + (line.pid().isEmpty() ? read.session() : line.pid()),
                        read.millis() < 0 ? line.millis() : read.millis(),
                        read.user(),
                        read.database(),
                        read.transaction()))
                .orElse(null);
        Entry entry = heading.startsEntry() || origin == null ? null : bySession.get(origin.session());
        if (entry == null) {
            entry = new Entry(line, heading);
            entry.origin = origin;
            entry.doubt = line.link() == Line.Link.AFTER_GAP ? LOST_CHUNK : null;
            waiting.add(entry);
            if (origin != null) {
                bySession.put(origin.session(), entry);
            }
        }
        Open open = new Open(
                entry,
                switch (heading.word) {
                    case "DETAIL" -> entry.detail;
                    case "STATEMENT" -> entry.statement;
                    default -> heading.startsEntry() ? entry.message : new StringBuilder(0);
                });
        last = entry;
        bySource.put(line.source(), open);
        append(open, line.text(), heading.textStart);
        while (waiting.size() > MOST_WAITING || (waiting.size() > 1 && heldCharacters > ServerLog.LONGEST_ENTRY)) {
            send(waiting.remove(), form);
        }
    }

    private void append(Open open, String text, int from) {
        ServerLog.withinLimit(open.part.append(text, from, text.length()));
        heldCharacters += text.length() - from;
    }

    private void send(Entry entry, LinePrefix form) {
        heldCharacters = waiting.isEmpty()
                ? 0
                : heldCharacters - entry.message.length() - entry.detail.length() - entry.statement.length();
        bySource.computeIfPresent(entry.first.source(), (source, open) -> open.entry.equals(entry) ? null : open);
        LogEntry.Origin origin = entry.origin;
        if (origin != null) {
            bySession.remove(origin.session(), entry);
            prefixHasMatched |= LogEntry.showsStatement(entry.message);
            entries.accept(new LogEntry(
                    origin,
                    entry.heading.word,
                    entry.message.toString(),
                    entry.detail.toString(),
                    entry.statement.toString(),
                    entry.doubt));
        } else if (LogEntry.showsStatement(entry.message)) {
            refuseWithoutSession(entry, form);
        }
    }

    /** Only the first line of a file may lack its start, as after {@code tail -c}. */
    private void refuseWithoutSession(Entry entry, LinePrefix form) {
        if (form.read(entry.heading.prefix).isPresent()) {
            throw file.problem(
                    "its lines have no process or session id, so its transactions cannot be told apart. Add %p to log_line_prefix, as in '%m [%p] %u@%d '.");
        }
        if (entry.first.number() > 1) {
            throw file.problem(
                    entry.first.number(),
                    prefixHasMatched
                            ? "this statement's prefix differs from those before it. " + LinePrefix.ASK
                                    + " If the setting was changed here, cut off the lines before."
                            : "this statement does not start as --log-line-prefix says. Copy the setting from SHOW log_line_prefix, or leave the option out.");
        }
        counts.unknown(1);
    }

    void finish(boolean isCutOff) {
        if (prefix == null) {
            learnPrefix();
        }
        if (isCutOff && last != null) {
            last.doubt = CUT_OFF;
        }
        while (!waiting.isEmpty()) {
            send(waiting.remove(), requireNonNullElse(prefix, LinePrefix.Recognised.withoutSession()));
        }
    }
}
