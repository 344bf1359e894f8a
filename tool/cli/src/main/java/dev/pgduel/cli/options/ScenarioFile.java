package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.adapter.Durations;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.workload.WorkloadChoice;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.DumperOptions;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A scenario as YAML. Its keys are the command's own options without the dashes, so it holds whatever they can. */
public final class ScenarioFile {
    private static final int LONGEST_CHARACTERS = 1 << 20;
    private static final int DEEPEST_NESTING = 10;
    private static final Pattern SQL_FILE = Pattern.compile("(@?)(.+)");
    private static final Pattern SERVICE_JAR = Pattern.compile("([^=/,]+=|)([^=]+?\\.[jw]ar)(?:,.*)?");

    /** The options that are not part of a scenario, since they only name its source and its output. */
    private static final Set<String> NOT_STORED =
            Set.of("--scenario", "--out", "--format", "--details", "--resume", "--help", "--version");

    /** The options whose SQL may hold secrets. A run names their files, and has {@link #LEFT_OUT} in place of their text. */
    private static final List<String> SET_UP_OPTIONS = List.of("--setup", "--teardown");

    private static final String LEFT_OUT = "(not stored)";

    /** Options that answer the same question. One given on the command line overrides all of them in a file. */
    private static final List<Set<String>> ALTERNATIVES = List.of(
            Set.of("--rounds", "--precision", "--quick"),
            Set.of("--db", "--pg-bin", "--pg-version"),
            Set.of("--contender", "--target"),
            Set.of("--rows", "--time"));

    private final Path file;
    private final CommandSpec command;
    private final Set<String> passedOver;
    private final Set<String> seen = new HashSet<>();

    private ScenarioFile(Path file, CommandSpec command, Set<String> passedOver) {
        this.passedOver = passedOver;
        this.file = file;
        this.command = command;
    }

    /** Sets each of the command's options that the file has and the command line does not. Any other key is refused, unless it is to be passed over. */
    public static void load(Path file, CommandSpec command, Set<String> passedOver) {
        ScenarioFile reader = new ScenarioFile(file, command, passedOver);
        if (!(reader.compose() instanceof MappingNode root)) {
            throw new BadInputException(
                    file + " is not a scenario. Write one option on each line, as in \"threads: [5, 10]\".");
        }
        root.getValue().forEach(reader::apply);
    }

    /** Refuses a command whose set-up or tear-down comes from a run that did not store its text. */
    public static void requireSetUpText(CommandSpec command) {
        List<String> missing = SET_UP_OPTIONS.stream()
                .filter(name -> {
                    OptionSpec option = command.findOption(name);
                    Object value = option == null ? null : option.getValue();
                    return LEFT_OUT.equals(value) || (value instanceof List<?> list && list.contains(LEFT_OUT));
                })
                .toList();
        if (!missing.isEmpty()) {
            throw new BadInputException(
                    "A run does not store SQL that makes or drops tables, since it may hold secrets. Give "
                            + String.join(" and ", missing) + " again, with the same text.");
        }
    }

    /** The command's options as they now stand. */
    private static Map<String, Object> values(CommandSpec command) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (OptionSpec option : command.options()) {
            Object value = option.getValue();
            if (value != null
                    && !NOT_STORED.contains(option.longestName())
                    && !value.equals(false)
                    && !value.equals(List.of())) {
                boolean isSetUpText = SET_UP_OPTIONS.contains(option.longestName())
                        && !value.toString().startsWith("@");
                values.put(option.longestName().substring(2), isSetUpText ? LEFT_OUT : plain(value));
            }
        }
        return values;
    }

    /** Writes the command's options as YAML, to be stored in a run's folder. */
    public static String write(CommandSpec command, Path run) {
        Map<String, Object> values = values(command);
        values.replaceAll((option, value) -> value instanceof List<?> list
                ? list.stream().map(each -> fromRun(option, each, run)).toList()
                : fromRun(option, value, run));
        DumperOptions style = new DumperOptions();
        style.setDefaultFlowStyle(DumperOptions.FlowStyle.AUTO);
        style.setSplitLines(false);
        Yaml yaml = new Yaml(style);
        return yaml.dumpAs(values, Tag.MAP, DumperOptions.FlowStyle.AUTO);
    }

    /** A file of the user's data that shares the working folder with the run is named from the run, so that the two can be moved or committed together. */
    private static Object fromRun(String option, Object value, Path run) {
        Pattern form = option.equals("param")
                ? WorkloadChoice.VALUES_FILE
                : option.equals("contender") ? SERVICE_JAR : SQL_FILE;
        Matcher file = form.matcher(value.toString());
        Path working = Path.of("").toAbsolutePath();
        Path from = run.toAbsolutePath().normalize();
        return option.matches("param|script|setup|teardown|requests|contender")
                        && file.matches()
                        && Path.of(file.group(2)).startsWith(working)
                        && from.startsWith(working)
                ? file.group(1)
                        + from.relativize(Path.of(file.group(2)))
                        + value.toString().substring(file.end(2))
                : value;
    }

    /** Writes the command's options as a command line, leaving some out. */
    public static List<String> words(CommandSpec command, Set<String> without) {
        List<String> words = new ArrayList<>(List.of("pgduel", command.name()));
        values(command).forEach((name, value) -> {
            for (Object each :
                    without.contains(name) ? List.of() : value instanceof List<?> list ? list : List.of(value)) {
                words.addAll(each.equals(true) ? List.of("--" + name) : List.of("--" + name, each.toString()));
            }
        });
        return words;
    }

    private static Object plain(Object value) {
        if (value instanceof List<?> list) {
            return list.stream().map(ScenarioFile::plain).toList();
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

    private @Nullable Node compose() {
        LoaderOptions limits = new LoaderOptions();
        limits.setCodePointLimit(LONGEST_CHARACTERS);
        limits.setNestingDepthLimit(DEEPEST_NESTING);
        try (Reader reader = new UnicodeReader(Files.newInputStream(file))) {
            return new Yaml(limits).compose(reader);
        } catch (MarkedYAMLException e) {
            // Not the parser's own message, which quotes the line, and so perhaps a password.
            throw mistake(
                    e.getProblemMark().getLine(),
                    "this is not YAML (" + e.getProblem()
                            + "). Write \"option: value\", indent with spaces, and quote a value that holds \": \".");
        } catch (YAMLException e) {
            throw new BadInputException(
                    "Cannot read " + file + " (" + e.getMessage()
                            + "). A scenario is a UTF-8 text file of at most 1 MB.",
                    e);
        } catch (IOException e) {
            throw UnusableFileException.of("read", file, e);
        }
    }

    private void apply(NodeTuple entry) {
        int line = entry.getKeyNode().getStartMark().getLine();
        String key = scalar(entry.getKeyNode()).toLowerCase(Locale.ROOT).replaceFirst("^--", "");
        List<String> keys = command.options().stream()
                .map(option -> option.longestName().substring(2))
                .filter(name -> !name.matches("scenario|resume|help|version"))
                .toList();
        if (command.findOption("--" + key) == null && passedOver.contains("--" + key)) {
            return;
        }
        if (!keys.contains(key)) {
            throw mistake(
                    line,
                    String.valueOf(BadInputException.unknown("option of pgduel " + command.name(), key, keys)
                            .getMessage()));
        }
        if (!seen.add(key)) {
            throw mistake(line, key + " is given twice. Keep one, or write a list as [a, b].");
        }
        String name = "--" + key;
        List<Node> values =
                entry.getValueNode() instanceof SequenceNode list ? list.getValue() : List.of(entry.getValueNode());
        // A second copy of the command converts the values, so the file and the command line accept the same.
        for (Node value : values) {
            parse(name, List.of(value), value.getStartMark().getLine());
        }
        Object value = parse(name, values, line);
        if (marksImport(name, value)) {
            // No option overrides this, for the file's set-up is still a dump when another workload is given.
            command.findOption("--imported").setValue(true);
        }
        Set<String> rivals = ALTERNATIVES.stream()
                .filter(group -> group.contains(name))
                .findFirst()
                .orElse(Set.of(name));
        // The file's parameters belong to the file's statement, so another workload overrides them too.
        Stream<String> overriding = Stream.concat(
                rivals.stream(),
                name.matches("--(workload|sql|script|param|define)")
                                || (name.equals("--batch") && !command.name().equals("sustain"))
                        ? Stream.of("--workload", "--sql", "--script")
                        : Stream.empty());
        Optional<String> given = overriding
                .filter(command.commandLine().getParseResult()::hasMatchedOption)
                .findFirst();
        if (name.equals("--imported")) {
            return;
        }
        if (given.isEmpty()) {
            command.findOption(name).setValue(value);
            String partner = Map.of("--rate", "--p99", "--p99", "--rate").get(name);
            if (partner != null && command.commandLine().getParseResult().hasMatchedOption(partner)) {
                command.commandLine()
                        .getErr()
                        .println("The scenario's " + key + " and your " + partner + " together ask for sizing.");
            }
        } else if (!given.get().equals(name)) {
            command.commandLine()
                    .getErr()
                    .println("The scenario's " + key + " is not used, because you gave " + given.get() + ".");
        }
    }

    private static boolean marksImport(String name, Object value) {
        if (name.equals("--script") && value instanceof List<?> scripts) {
            return scripts.stream().map(Object::toString).anyMatch(WorkloadOptions::namesImportedScript);
        }
        return name.equals("--imported") && value.equals(true);
    }

    private Object parse(String name, List<Node> values, int line) {
        CommandLine copy = Parser.of(command.userObject().getClass());
        try {
            if (values.isEmpty()) {
                throw mistake(line, "the list is empty. Give it a value, or remove the line.");
            }
            copy.parseArgs(values.stream()
                    .map(value -> name + "=" + besideFile(name, scalar(value)))
                    .toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw mistake(line, String.valueOf(e.getMessage()));
        }
        return copy.getCommandSpec().findOption(name).getValue();
    }

    /**
     * Resolves a path against the scenario's folder, so that it can be run from anywhere. A file of values is looked
     * for in the working folder first, unless a run wrote the scenario.
     */
    private String besideFile(String name, String value) {
        Matcher values = WorkloadChoice.VALUES_FILE.matcher(value);
        if (name.equals("--param")
                && values.matches()
                && (StoredRun.isRun(file.resolveSibling("")) || !Files.exists(Path.of(values.group(2))))) {
            return values.group(1) + file.resolveSibling(values.group(2));
        }
        if (name.matches("--(setup|teardown)") && value.startsWith("@")) {
            return "@" + file.resolveSibling(value.substring(1));
        }
        Matcher jar = SERVICE_JAR.matcher(value);
        if (name.equals("--contender") && command.name().equals("app") && jar.matches()) {
            return jar.group(1) + file.resolveSibling(jar.group(2)) + value.substring(jar.end(2));
        }
        return name.matches("--script|--requests") ? file.resolveSibling(value).toString() : value;
    }

    private String scalar(Node node) {
        if (node instanceof ScalarNode scalar && !scalar.getValue().isBlank()) {
            return scalar.getValue().strip();
        }
        throw mistake(
                node.getStartMark().getLine(), "give a value, or a list of them, written as on the command line.");
    }

    private BadInputException mistake(int lineFromZero, String problem) {
        return new BadInputException(file + ", line " + (lineFromZero + 1) + ": " + problem);
    }
}
