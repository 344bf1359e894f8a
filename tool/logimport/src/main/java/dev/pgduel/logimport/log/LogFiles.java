package dev.pgduel.logimport.log;

import dev.pgduel.results.store.UnusableFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The files of one log, which are read in the order of their times. A period that is there twice is refused. */
public final class LogFiles {
    /** Sessions write their entries in nearly the order of their times, so a few may be a little late. */
    private static final long LATEST_MILLIS = 1_000;

    private static final int MOST_LATE_ENTRIES = 20;

    private final List<ServerLog> files;
    private final Set<List<String>> starts = new HashSet<>();
    private long newestMillis = -1;
    private int lateEntries;

    /** Takes the server's {@code log_line_prefix} if the user gave it, and refuses a file that is no log. */
    public LogFiles(List<Path> paths, @Nullable String prefix) {
        files = paths.stream()
                .map(Path::normalize)
                .distinct()
                .map(path -> new ServerLog(path, prefix))
                .sorted(Comparator.comparing(ServerLog::startMillis))
                .toList();
    }

    public void read(Consumer<LogEntry> entries) {
        for (ServerLog file : files) {
            List<String> start = new ArrayList<>();
            file.read(entry -> {
                if (entry.showsStatement()) {
                    requireOrder(file, entry.origin().millis());
                    if (start.size() < MOST_LATE_ENTRIES) {
                        start.add(entry.origin().millis() / 1_000 + entry.message());
                    }
                }
                entries.accept(entry);
            });
            if (!start.isEmpty() && !starts.add(start)) {
                throw twice(file);
            }
        }
    }

    private void requireOrder(ServerLog file, long millis) {
        lateEntries = millis >= 0 && millis < newestMillis - LATEST_MILLIS ? lateEntries + 1 : 0;
        newestMillis = Math.max(newestMillis, millis);
        if (lateEntries > MOST_LATE_ENTRIES) {
            throw twice(file);
        }
    }

    private UnusableFileException twice(ServerLog file) {
        return new UnusableFileException(file.path
                + " goes back to a time that has been read already, so transactions could be counted twice. "
                + (files.size() > 1 ? "Name each period once, in one format, and from one server. " : "")
                + "A log must have its oldest line first: for gcloud logging read, give --order=asc.");
    }

    /** Whether the files are plain text in which no entry has a second line, as after {@code grep}. */
    public boolean lackContinuationLines() {
        return files.stream().anyMatch(file -> file.hasEntriesOfSeveralLines() && file.counts.continuations == 0);
    }

    /** Returns the notes for the user about the files that were read. */
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        for (ServerLog file : files) {
            if (file.isCutOff()) {
                notes.add(file.path.getFileName()
                        + " is cut off. Its unfinished end is left out, and what followed is not counted.");
            }
            file.counts.note(file.path).ifPresent(notes::add);
        }
        return notes;
    }
}
