package dev.pgduel.api;

import java.io.Serializable;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * The settings that a client really has, read back from its library.
 *
 * @param pipelined whether one connection carries several callers' queries at once
 * @param details the other settings that move a result, by name
 */
public record Setup(int pool, boolean pipelined, Map<String, String> details) implements Serializable {
    public Setup {
        details = Collections.unmodifiableMap(new TreeMap<>(details));
    }
}
