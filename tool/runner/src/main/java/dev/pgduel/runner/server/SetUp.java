package dev.pgduel.runner.server;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.setup.PlainSql;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The user's {@code --setup} and {@code --teardown}. A tear-down follows only a set-up that has wholly succeeded, for it may otherwise drop what was there before. */
public final class SetUp implements AutoCloseable {

    private final WorkloadChoice choice;
    private final Database database;
    private final @Nullable RunFolder folder;
    private final Consumer<String> say;
    private final boolean isPrivate;
    private boolean inPlace;

    /** The folder is that of a run on the user's server. It remembers a set-up that is in place, which a SIGKILL leaves behind. */
    public SetUp(
            WorkloadChoice choice,
            Database database,
            boolean isPrivate,
            @Nullable RunFolder folder,
            Consumer<String> say) {
        this.isPrivate = isPrivate;
        this.choice = choice;
        this.database = database;
        this.folder = folder;
        this.say = say;
    }

    /** Runs the set-up, and then what needs it. A resumed run first tries that on what it left behind. */
    public <T> T before(Supplier<T> work) {
        if (folder != null && folder.isSetUp()) {
            try {
                T done = work.get();
                inPlace = true;
                say.accept("This run's --setup is still in place, so it is not run again.");
                return done;
            } catch (BadInputException e) {
                folder.markSetUp(false); // Its owner has torn it down since.
            }
        }
        if (choice.teardown() != null) {
            // A mistake in it must not be found only once the set-up has run.
            choice.teardown().check(database, isPrivate);
        }
        try {
            run(choice.setup(), "--setup");
        } catch (BadInputException e) {
            throw folder == null || choice.teardown() == null
                    ? e
                    : new BadInputException(
                            e.getMessage()
                                    + "\n--teardown was not run, since it could drop what was there before. Undo yourself what you do not want to keep.",
                            e);
        }
        inPlace = true;
        if (folder != null && choice.setup() != null) {
            folder.markSetUp(true);
        }
        return work.get();
    }

    private void run(@Nullable PlainSql sql, String option) {
        if (sql != null) {
            say.accept("Running " + option + ".");
            sql.run(database, isPrivate);
        }
    }

    @Override
    public void close() {
        if (!inPlace || choice.teardown() == null) {
            return;
        }
        try {
            run(choice.teardown(), "--teardown");
            if (folder != null) {
                folder.markSetUp(false);
            }
        } catch (BadInputException | DatabaseException e) {
            say.accept("--teardown did not finish, so run the rest of it yourself. " + e.getMessage());
        }
    }
}
