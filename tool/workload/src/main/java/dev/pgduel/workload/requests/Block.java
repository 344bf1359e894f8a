package dev.pgduel.workload.requests;

import java.util.List;
import java.util.Map;

/**
 * One request as it stands in its file, with its variables not yet replaced.
 *
 * @param tags the values of its comments such as {@code # @weight 3}, by their names in lower case
 * @param before the script that an editor would run before the request
 * @param after the script that an editor would run on the reply
 */
record Block(
        String title,
        Map<String, Line> tags,
        Line start,
        List<Line> headers,
        List<Line> body,
        List<Line> before,
        List<Line> after) {
    /** A line of the file, counted from 1. */
    record Line(int number, String text) {}

    /** A line {@code @name = value}. */
    record Constant(String name, Line value) {}
}
