package dev.pgduel.api;

import java.util.Locale;

/** The starting point for a client's settings, before its own options. */
public enum Settings {
    /** The same pool, TLS mode and statement caching for every library. */
    EQUAL,
    /** Each library's own defaults. */
    SHIPPED,
    /** The equal settings, with what measurably helps each library on cheap queries. */
    TUNED;

    /** The name as users type it. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
