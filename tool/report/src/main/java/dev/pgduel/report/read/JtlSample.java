package dev.pgduel.report.read;

import dev.pgduel.results.input.TextFile;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;

/**
 * One request in a JMeter JTL, or the sum of several, as a remote engine in statistical mode sends them.
 *
 * @param elapsedMillis the time of all of them together
 */
public record JtlSample(
        long timestampMillis,
        int elapsedMillis,
        String label,
        boolean success,
        String code,
        String message,
        int count,
        int errors) {
    private static final String TRANSACTION = "Number of samples in transaction : ";

    private static final DateTimeFormatter WRITTEN_TIME =
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC);

    /** Reads a sample's fields, and says in an {@link IllegalArgumentException} which one is wrong. */
    static JtlSample parse(
            String timestamp,
            String elapsed,
            String label,
            String success,
            String code,
            String message,
            String count,
            String errors) {
        boolean succeeded = success.equalsIgnoreCase("true");
        if (!succeeded && !success.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("its success is " + TextFile.quoted(success) + ", not true or false");
        }
        long millis = digits(elapsed);
        if (millis < 0 || millis > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "its elapsed time is " + TextFile.quoted(elapsed) + ", not whole milliseconds");
        }
        long samples = count.isEmpty() ? 1 : digits(count);
        long failed = samples == 1 || errors.isEmpty() ? (succeeded ? 0 : samples) : digits(errors);
        if (samples < 1 || samples > Integer.MAX_VALUE || failed < 0 || failed > samples) {
            throw new IllegalArgumentException("it counts " + TextFile.quoted(count) + " samples with "
                    + TextFile.quoted(errors) + " errors, which cannot be");
        }
        return new JtlSample(
                epochMillis(timestamp), (int) millis, label, succeeded, code, message, (int) samples, (int) failed);
    }

    private static long epochMillis(String timestamp) {
        long millis = digits(timestamp);
        try {
            return millis >= 0
                    ? millis
                    : Instant.from(WRITTEN_TIME.parse(timestamp
                                    .replace('/', '-')
                                    .replace(' ', 'T')
                                    .replace("Z", "")))
                            .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "its timestamp is " + TextFile.quoted(timestamp)
                            + ", neither milliseconds since 1970 (which a spreadsheet may have rounded) nor yyyy/MM/dd HH:mm:ss.SSS",
                    e);
        }
    }

    /** A whole number of up to 15 digits, or -1. A data frame may have saved it with ".0". */
    private static long digits(String written) {
        String text = written.endsWith(".0") ? written.substring(0, written.length() - 2) : written;
        return text.isEmpty() || text.length() > 15 || !text.chars().allMatch(c -> c >= '0' && c <= '9')
                ? -1
                : Long.parseLong(text);
    }

    /** A transaction controller's sum of other samples, which JMeter's dashboard leaves out of its total. */
    boolean isTransaction() {
        return message.startsWith(TRANSACTION);
    }

    boolean isEmptyTransaction() {
        return message.startsWith(TRANSACTION + "0,");
    }

    /** The mean time of its requests. */
    int eachMillis() {
        return (int) Math.round((double) elapsedMillis / count);
    }
}
