package dev.pgduel.workload.script;

/**
 * What the user's SQL may change. It follows from the server and the options, and every guard asks it, so that no two
 * guards can disagree.
 */
public enum WritePolicy {
    /** The user gave {@code --allow-writes}. */
    ALLOWED,
    /** The workload was made to write, and the server is a private one that is thrown away afterwards. */
    PRIVATE_COPY,
    /** The user has not given {@code --allow-writes}. */
    READ_ONLY,
    /**
     * An imported scenario runs on the user's server. A log lacks row counts, types and session state, so nothing can prove
     * that a replayed write is the logged one, and no option permits it.
     */
    IMPORTED_READ_ONLY;

    public boolean permitsWrites() {
        return this == ALLOWED || this == PRIVATE_COPY;
    }

    public boolean permits(SideEffects.Effect effect) {
        return this == ALLOWED || (this == PRIVATE_COPY && effect.reach() != SideEffects.Reach.BEYOND);
    }

    /** The way out, for the end of a refusal. */
    public String remedy() {
        return this == IMPORTED_READ_ONLY
                ? "An imported scenario writes only on a private server, even with --allow-writes. Leave out --db, and give your tables as a dump with --setup."
                : "Give --allow-writes if you mean that.";
    }

    /** The way out for SQL that the server has refused as a write. */
    public String remedyForWrite() {
        return "That counts as a write (SQLSTATE 25006), and would be made many thousands of times. " + remedy();
    }
}
