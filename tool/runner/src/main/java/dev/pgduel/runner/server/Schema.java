package dev.pgduel.runner.server;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.testbed.ServerSession;
import java.util.UUID;
import java.util.function.Consumer;

/** A schema that lasts no longer than the run that makes it. */
public final class Schema implements AutoCloseable {
    private final String name = "pgduel_" + UUID.randomUUID().toString().substring(0, 8);
    private final Database database;
    private final Consumer<String> say;
    private boolean made;

    /** Only chooses the name. */
    public Schema(Database database, Consumer<String> say) {
        this.database = database;
        this.say = say;
    }

    public String name() {
        return name;
    }

    public void create() {
        execute("create schema " + name);
        made = true;
    }

    /** Gives the owner of the server its name, which they need if the run is killed. */
    public void announce() {
        if (made) {
            say.accept("The run's tables are in the schema " + name + ", which is dropped at the end.");
        }
    }

    @Override
    public void close() {
        String drop = "drop schema " + name + " cascade";
        try {
            if (made) {
                execute(drop);
            }
        } catch (DatabaseException e) {
            say.accept("The run's schema could not be dropped. If the server is yours, run: " + drop);
        }
    }

    void execute(String sql) {
        try (ServerSession session = ServerSession.open(database)) {
            session.execute(sql);
        }
    }
}
