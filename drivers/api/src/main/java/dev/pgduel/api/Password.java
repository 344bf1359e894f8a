package dev.pgduel.api;

/** A secret that prints as stars. */
public record Password(String reveal) {
    public static final Password NONE = new Password("");

    @Override
    public String toString() {
        return "****";
    }
}
