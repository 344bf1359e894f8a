package dev.pgduel.api;

import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;

/** An adapter for one client library, found by {@link ServiceLoader}. */
public interface Driver {
    /** The name that users type, such as {@code vertx}. */
    String name();

    /**
     * Opens a client and proves the login with one query.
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
