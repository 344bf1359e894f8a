package dev.pgduel.workload.setup;

import dev.pgduel.api.BadInputException;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts the files of a folder of migrations in the order in which Flyway and tools like it run them. */
final class Migrations {
    private static final int MOST_FILES = 20_000;

    /** A version stands at the start of a file's name, or for tools that give each migration a folder, at the start of that. */
    private static final Pattern VERSION = Pattern.compile("(?i)(?:^|/)([VB]?)(\\d+(?:[._-]\\d+)*)");

    private static final Pattern UNDO =
            Pattern.compile("(?i)(?:.*/)?(?:U\\d[\\d._]*__.*|(?:.*[._-])?(?:down|undo|rollback)\\.sql)");

    private record Migration(Path file, String name, boolean isBaseline, List<BigInteger> version) {}

    private Migrations() {}

    /** The versioned files come first, from the latest baseline on. Then come the others, such as repeatable ones, by name. */
    static List<Path> in(Path folder) throws IOException {
        List<Path> files;
        try (Stream<Path> all = Files.walk(folder)) {
            files = all.filter(
                            file -> Files.isRegularFile(file) && file.toString().matches("(?i).*\\.sql(\\.gz)?"))
                    .limit(MOST_FILES + 1)
                    .toList();
        }
        if (files.isEmpty() || files.size() > MOST_FILES) {
            throw new BadInputException(folder + " holds " + (files.isEmpty() ? "no" : "over " + MOST_FILES)
                    + " .sql files. Name the folder of the migrations, or let the service run them itself.");
        }
        Comparator<Migration> byVersion = (one, other) ->
                Arrays.compare(one.version.toArray(BigInteger[]::new), other.version.toArray(BigInteger[]::new));
        List<Migration> ordered = files.stream()
                .map(file -> of(file, folder.relativize(file).toString()))
                .filter(each -> !UNDO.matcher(each.name).matches())
                .sorted(Comparator.<Migration, Boolean>comparing(each -> each.version.isEmpty())
                        .thenComparing(byVersion)
                        .thenComparing(Migration::name))
                .toList();
        Optional<Migration> baseline =
                ordered.stream().filter(Migration::isBaseline).max(byVersion);
        return ordered.stream()
                .filter(each -> each.version.isEmpty()
                        || baseline.map(start -> each.equals(start) || byVersion.compare(each, start) > 0)
                                .orElse(true))
                .map(Migration::file)
                .toList();
    }

    private static Migration of(Path file, String name) {
        Matcher own = VERSION.matcher(String.valueOf(file.getFileName()));
        Matcher version = own.lookingAt() && !own.group(1).isEmpty() ? own.reset() : VERSION.matcher(name);
        return version.find()
                ? new Migration(
                        file,
                        name,
                        version.group(1).equals("B"),
                        Stream.of(version.group(2).split("[._-]"))
                                .map(BigInteger::new)
                                .toList())
                : new Migration(file, name, false, List.of());
    }
}
