package dev.pgduel.report.read;

import dev.pgduel.report.Analysis;
import dev.pgduel.report.SideBySide;
import dev.pgduel.results.input.Layout;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.text.Numbers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads whatever the user names: runs, result files, or folders of result files.
 *
 * @param timestampsAreEnds whether a JTL's timestamps mark the ends of its samples
 */
public record Sources(@Nullable String baseline, boolean timestampsAreEnds) {
    private static final int MOST_FILES = 1_000;

    public Analysis read(List<Path> named) {
        List<Path> paths = named.stream().map(Path::normalize).distinct().toList();
        if (paths.stream().anyMatch(StoredRun::isRun)) {
            return ofRuns(paths);
        }
        Path current = paths.get(0);
        try {
            List<Layout> files = new ArrayList<>();
            for (Path path : paths) {
                current = path;
                for (Path file : Files.isDirectory(path) ? list(path) : List.of(path)) {
                    if (Files.exists(file) && !Files.isRegularFile(file)) {
                        throw new UnusableFileException(
                                file + " is a pipe or a device, and a result is read twice. Save it to a file first.");
                    }
                    files.add(Layout.of(file));
                }
            }
            return ofFiles(files);
        } catch (IOException e) {
            throw UnusableFileException.of("read", current, e);
        }
    }

    private Analysis ofRuns(List<Path> paths) {
        if (paths.size() == 1) {
            return Analysis.of(paths.get(0), baseline);
        }
        Map<RunKind, StoredRun> byCommand = new EnumMap<>(RunKind.class);
        paths.stream()
                .filter(StoredRun::isRun)
                .map(StoredRun::read)
                .forEach(run -> byCommand.put(run.manifest().command(), run));
        StoredRun jmh = byCommand.get(RunKind.JMH);
        StoredRun http = byCommand.get(RunKind.HTTP);
        if (paths.size() > 2 || jmh == null || http == null) {
            throw new UnusableFileException(
                    "Name one run, or one JMH run and one HTTP run. To compare two of a kind, use pgduel diff.");
        }
        return SideBySide.of(jmh, http, baseline);
    }

    private Analysis ofFiles(List<Layout> files) throws IOException {
        Layout first = files.get(0);
        files.stream()
                .filter(file -> !file.kind().source.equals(first.kind().source))
                .findFirst()
                .ifPresent(other -> {
                    throw new UnusableFileException(first.path() + " and " + other.path()
                            + " come from different tools. Report each kind on its own.");
                });
        return switch (first.kind()) {
            case JMH_JSON, JMH_CSV -> JmhAnalysis.of(files, baseline);
            case JTL_XML, JTL_CSV, JTL_BARE -> JtlAnalysis.of(files, baseline, timestampsAreEnds);
            case PGBENCH -> PgbenchAnalysis.of(files);
            case TABLE -> TableAnalysis.of(files, baseline);
        };
    }

    private static List<Path> list(Path folder) throws IOException {
        try (Stream<Path> entries = Files.list(folder)) {
            List<Path> files = entries.filter(file -> Files.isRegularFile(file)
                            && !String.valueOf(file.getFileName()).startsWith("."))
                    .limit(MOST_FILES + 1)
                    .sorted()
                    .toList();
            if (files.isEmpty() || files.size() > MOST_FILES) {
                throw new UnusableFileException(folder + " is neither a run, which has a " + StoredRun.MANIFEST
                        + ", nor a folder of 1 to " + Numbers.plain(MOST_FILES)
                        + " result files. Name a run's own folder, such as results/jmh/<run id>.");
            }
            return files;
        }
    }
}
