package dev.pgduel.logimport.log;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import dev.pgduel.results.store.Json;

/**
 * One line of a log, with what the wrappers that have been taken off it said.
 *
 * @param number its place in the file, counted from 1
 * @param source the container or the process that wrote it. The lines of different sources may interleave.
 * @param millis when the platform received it, or -1
 * @param pid the id of the server process, where PostgreSQL itself wrote to syslog, and otherwise empty
 */
record Line(long number, String text, String source, long millis, String pid, Link link) {
    /** How a line follows the previous line of its source. */
    enum Link {
        NEW_LINE,
        /** Syslog has split a long line, and this is more of it. */
        SAME_LINE,
        /** Syslog's numbers show that something between the two is lost. */
        AFTER_GAP
    }

    Line(long number, String text) {
        this(number, text, "", -1, "", Link.NEW_LINE);
    }

    /** Returns the line that a wrapper held. An empty source or a time of -1 keeps this line's own. */
    Line inner(String innerText, String innerSource, long innerMillis) {
        return new Line(
                number,
                innerText,
                innerSource.isEmpty() ? source : source + " " + innerSource,
                innerMillis < 0 ? millis : innerMillis,
                pid,
                link);
    }

    /** The line as a JSON value, which is a missing node if it is not one. */
    JsonNode json() {
        try {
            return text.startsWith("{") ? Json.MAPPER.readTree(text) : MissingNode.getInstance();
        } catch (JsonProcessingException e) {
            return MissingNode.getInstance();
        }
    }
}
