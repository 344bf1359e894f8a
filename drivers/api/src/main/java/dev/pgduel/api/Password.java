package dev.pgduel.api;

/** A secret that prints as stars. */
public record Password(String reveal) {

    @Override
    public String toString() {
        return "****";
    }
}
