package dev.pgduel.harness.catalog;

import dev.pgduel.api.Driver;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A contender that a driver offers by name.
 *
 * @param wraps the driver whose library does the talking, which is its own unless it is a layer over another
 * @param options what the name stands for
 * @param leastJdk the oldest JDK that can run it
 * @param rank its place in a default run, or 0 if it runs only when named
 * @param library the {@code group:artifact} that a version refers to
 * @param poolOption the library's own option for the size of its pool
 * @param advised the time-outs and checks that the library offers against faults
 * @param cure what a user must know to take those into production
 * @param folder the folder with the driver's jars
 */
public record BuiltIn(
        String name,
        String driver,
        String wraps,
        Map<String, String> options,
        int leastJdk,
        int rank,
        String library,
        String poolOption,
        Map<String, String> advised,
        Cure cure,
        Path folder) {
    /**
     * The advised options as a user would apply them.
     *
     * @param settings text to paste, with values for production, which is empty if the driver has none
     * @param price what they cost when nothing fails
     * @param otherwise what an application must do about a fault that they do not cure
     * @param kernel the settings under {@code net.ipv4} that they need, with the short values that are tested
     */
    public record Cure(String settings, String price, String otherwise, Map<String, String> kernel) {}
    /** Returns the built-in options, overridden by the user's. */
    public Map<String, String> optionsWith(Map<String, String> own) {
        Map<String, String> all = new LinkedHashMap<>(options);
        all.putAll(own);
        return all;
    }

    /** The driver's class path. */
    public List<Path> jars() {
        return Catalog.jarsIn(folder);
    }

    /** Loads its driver apart from the calling program's libraries. */
    public Driver load() {
        return DriverLoader.isolated(jars(), driver);
    }
}
