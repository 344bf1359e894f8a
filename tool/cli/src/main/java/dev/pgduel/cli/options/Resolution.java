package dev.pgduel.cli.options;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.store.Warning;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.nodes.Tag;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/**
 * What resolving a command's options gives besides the job: the values that its run stores, and the warnings.
 *
 * <p>An option is stored as it was typed, unless {@link #store} gives it another value, such as its default. The values
 * that may hold a secret have types of their own, {@link Confidential} and {@link FileArgument}, and are never stored as
 * typed. So code that forgets one of those loses an option, and leaks nothing.
 */
public final class Resolution {
    /** The options that are not part of a scenario, since they only name its source and its output. */
    private static final Set<String> NOT_STORED =
            Set.of("--scenario", "--out", "--format", "--details", "--resume", "--help", "--version");

    private final CommandSpec command;
    private final Map<String, Object> stored = new HashMap<>();
    private final List<Warning> warnings = new ArrayList<>();

    public Resolution(CommandSpec command) {
        this.command = command;
    }

    /** Sets what the run stores for an option, and returns that. It must hold no secret. */
    public <T> T store(String option, T value) {
        stored.put(option, value);
        return value;
    }

    /** Stores the value that the user gave, or else the default, and returns it. */
    public <T> T orDefault(String option, @Nullable T given, T usual) {
        return store(option, requireNonNullElse(given, usual));
    }

    public void warn(Warning warning) {
        warnings.add(warning);
    }

    /** The warnings so far, to which more can be added. */
    public List<Warning> warnings() {
        return warnings;
    }

    /** Writes the options as the scenario of a run in the given folder. */
    public String yaml(Path run) {
        DumperOptions style = new DumperOptions();
        style.setSplitLines(false);
        return new Yaml(style)
                .dumpAs(
                        values(file -> fromRun(file, run.toAbsolutePath().normalize())),
                        Tag.MAP,
                        DumperOptions.FlowStyle.AUTO);
    }

    /** A file that shares the working folder with the run is named from the run, so that the two can be moved or committed together. */
    private static Path fromRun(Path file, Path run) {
        Path working = Path.of("").toAbsolutePath();
        return file.startsWith(working) && run.startsWith(working) ? run.relativize(file) : file;
    }

    /** Writes the options as a command line, leaving some out. */
    List<String> words(Set<String> without) {
        List<String> words = new ArrayList<>(List.of("pgduel", command.name()));
        values(file -> file).forEach((name, value) -> {
            for (Object each : without.contains(name) ? List.of() : items(value)) {
                words.addAll(each.equals(true) ? List.of("--" + name) : List.of("--" + name, each.toString()));
            }
        });
        return words;
    }

    private Map<String, Object> values(UnaryOperator<Path> place) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            String name = option.longestName();
            Class<?> type = option.auxiliaryTypes()[0];
            Object typed = type == Confidential.class || type == FileArgument.class ? null : option.getValue();
            Object value = stored.containsKey(name) ? stored.get(name) : typed;
            if (value != null && !NOT_STORED.contains(name) && !value.equals(false) && !value.equals(List.of())) {
                values.put(name.substring(2), plain(value, place));
            }
        }
        return values;
    }

    private static List<?> items(Object value) {
        return value instanceof List<?> list ? list : List.of(value);
    }

    private static Object plain(Object value, UnaryOperator<Path> place) {
        if (value instanceof List<?> list) {
            return list.stream().map(each -> plain(each, place)).toList();
        }
        if (value instanceof FileArgument argument) {
            return argument.withFile(file -> place.apply(file.toAbsolutePath().normalize()))
                    .text();
        }
        if (value instanceof Duration time) {
            return time.isZero() ? (Object) 0 : Durations.format(time);
        }
        if (value instanceof Path path) {
            return path.toAbsolutePath().normalize().toString();
        }
        if (value instanceof Enum<?> constant) {
            return constant.toString().toLowerCase(Locale.ROOT);
        }
        return value instanceof Number || value instanceof Boolean ? value : value.toString();
    }
}
