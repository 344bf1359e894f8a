package dev.pgduel.runner.process;

/** Writes commands that a user can paste. */
public final class Shell {
    private Shell() {}

    /** One word for a POSIX shell. */
    public static String quoted(String word) {
        return word.matches("[\\w./:=,@%+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }
}
