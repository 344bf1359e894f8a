package dev.pgduel.logimport.script;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;

/** The names of a scenario's variables. Its scripts share them, so each name is given out once. */
public final class Names {
    /** This variable and the next are shared by all scripts, so that no two scripts make the same key. */
    static final String CALL_NUMBER = "call_number";

    public static final String KEYS_PER_CALL = "keys_per_call";

    private final Set<String> taken;

    public Names() {
        this(Set.of("client_id", "scale", "random_seed", "default_seed", CALL_NUMBER, KEYS_PER_CALL));
    }

    private Names(Set<String> taken) {
        this.taken = new HashSet<>(taken);
    }

    /** For a draft, which may be thrown away. */
    Names copy() {
        return new Names(taken);
    }

    String take(String wish) {
        String stem = wish.toLowerCase(Locale.ROOT).replaceAll("[^a-z\\d_]", "").replaceFirst("^(?![a-z])", "v");
        String name = stem;
        for (int number = 2; !taken.add(name); number++) {
            name = stem + "_" + number;
        }
        return name;
    }
}
