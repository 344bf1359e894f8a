package dev.pgduel.cli.options;

import dev.pgduel.results.text.Passwords;

/** The value of an option that may hold a secret. A run never stores it, but only what {@link Resolution#store} is given in its place. */
public record Confidential(String text) {
    @Override
    public String toString() {
        return Passwords.STARS;
    }
}
