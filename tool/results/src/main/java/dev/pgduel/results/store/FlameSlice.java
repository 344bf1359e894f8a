package dev.pgduel.results.store;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toMap;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The profile of one slice of a leg, in a file of collapsed stacks under {@code flames/}. */
public record FlameSlice(int leg, long fromSeconds, long toSeconds, Path file) {
    public static final String FOLDER = "flames";
    private static final Pattern NAME = Pattern.compile("leg(\\d{1,3})-(\\d{1,9})s-(\\d{1,9})s\\.collapsed");
    private static final Pattern LINE = Pattern.compile("(.+) (\\d{1,12})\\s*");

    public static String fileName(int leg, long fromSeconds, long toSeconds) {
        return "leg" + leg + "-" + fromSeconds + "s-" + toSeconds + "s.collapsed";
    }

    /** A run's slices, in order. */
    public static List<FlameSlice> in(Path run) {
        return Arrays.stream(requireNonNullElse(run.resolve(FOLDER).toFile().list(), new String[0]))
                .map(NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> new FlameSlice(
                        Integer.parseInt(name.group(1)),
                        Long.parseLong(name.group(2)),
                        Long.parseLong(name.group(3)),
                        run.resolve(FOLDER).resolve(name.group())))
                .sorted(Comparator.comparingLong(FlameSlice::fromSeconds))
                .toList();
    }

    /** How often each stack was seen. A stack is its frames from the root on, between semicolons. */
    public Map<String, Long> samples() {
        return RunFiles.text(file)
                .lines()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .collect(toMap(line -> line.group(1), line -> Long.valueOf(line.group(2)), Long::sum));
    }
}
