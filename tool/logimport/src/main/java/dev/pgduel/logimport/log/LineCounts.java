package dev.pgduel.logimport.log;

import dev.pgduel.results.text.Numbers;
import java.nio.file.Path;
import java.util.Optional;

/** Counts the lines of one file that are not entries. */
final class LineCounts {
    /** The lines that continue the text of an entry. */
    long continuations;

    private long unknown;
    private long firstUnknown;

    void unknown(long lineNumber) {
        firstUnknown = unknown++ == 0 ? lineNumber : firstUnknown;
    }

    /** A sentence about the unknown lines, if there were any. */
    Optional<String> note(Path file) {
        return unknown == 0
                ? Optional.empty()
                : Optional.of(file.getFileName() + " has " + Numbers.count(unknown, "line")
                        + " that cannot be read as PostgreSQL's, first at line " + firstUnknown + ".");
    }
}
