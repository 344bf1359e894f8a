package dev.pgduel.results.store;

/** The guarantee that an acknowledged write has. Legs with the same guarantee can be compared. */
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
