package dev.pgduel.analysis.read;

/** One request in a JMeter JTL. */
public record JtlSample(
        long timestampMillis, int elapsedMillis, String label, boolean success, String code, String message) {
    private static final String TRANSACTION = "Number of samples in transaction : ";

    /** A transaction controller's sum of other samples, which JMeter's dashboard leaves out of its total. */
    boolean isTransaction() {
        return message.startsWith(TRANSACTION);
    }

    boolean isEmptyTransaction() {
        return message.startsWith(TRANSACTION + "0,");
    }
}
