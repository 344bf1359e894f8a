package dev.pgduel.results.store;

/** What an acknowledged write has been promised. Legs that promise the same can be read together. */
public enum Durability {
    SYNCED("j:true", ""),
    BUFFERED("w:1", ", synchronous_commit=off");

    private final String writeConcern;
    private final String variant;

    Durability(String writeConcern, String variant) {
        this.writeConcern = writeConcern;
        this.variant = variant;
    }

    public String mongoLeg() {
        return "mongodb, " + writeConcern;
    }

    /** The label of a contender's leg on PostgreSQL that promises the same. */
    public String postgresLeg(String contender) {
        return contender + variant;
    }
}
