package dev.pgduel.api;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** An adapter for one client library, found by {@link ServiceLoader}. */
public interface Driver {
    /** The name that users type, such as {@code vertx}. */
    String name();

    /**
     * Opens a client and proves the login with one query. An adapter applies all of the following, and refuses what its
     * library cannot do:
     *
     * <ul>
     *   <li>The address and the login, field by field, so that no URL holds the password.
     *   <li>{@code sslMode(settings)}, {@code rootCertificate()}, {@code session()} and {@code timeZone()}, on every
     *       connection. Where the database {@code isReadOnly()}, no {@code BEGIN} may undo that.
     *   <li>{@code options.pool()}, where null means the library's own size.
     *   <li>{@code options.settings()}: the library's defaults under {@code SHIPPED}, and otherwise a statement cache from
     *       the first use.
     *   <li>No named prepared statements where {@code options.namedStatements()} is false, for a pooler would lose them.
     *   <li>{@code options.deadline()} on the login and on every call, or the library's own time-outs where {@code
     *       hasDeadline()} is false.
     *   <li>The user's {@code options.library()}, last, so that they win.
     * </ul>
     *
     * @throws BadInputException if the library has no such option, or refuses its value
     * @throws DatabaseException if the server cannot be reached or refuses the login
     */
    Client open(Database database, Options options);

    /** Finds a driver on the caller's class path. */
    static Driver named(String name) {
        List<String> found = new ArrayList<>();
        for (Driver driver : ServiceLoader.load(Driver.class)) {
            if (driver.name().equals(name)) {
                return driver;
            }
            found.add(driver.name());
        }
        throw new BadInputException("No driver \"" + name + "\" is on the class path, which has " + found
                + ". Add its pgduel artifact as a dependency.");
    }
}
