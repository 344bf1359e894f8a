package dev.pgduel.results.diagnosis;

import java.util.List;
import java.util.stream.IntStream;

/** A stretch of a leg, in seconds from its start. */
public record Span(double from, double to) {
    public double length() {
        return to - from;
    }

    double middle() {
        return (from + to) / 2;
    }

    double overlap(double otherFrom, double otherTo) {
        return Math.max(0, Math.min(to, otherTo) - Math.max(from, otherFrom));
    }

    /** Splits this span into equal parts of about the given length. */
    List<Span> parts(double seconds) {
        int count = (int) Math.max(1, length() / seconds);
        return IntStream.range(0, count)
                .mapToObj(i -> new Span(from + length() * i / count, from + length() * (i + 1) / count))
                .toList();
    }
}
