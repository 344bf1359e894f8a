package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.UnusableFileException;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.reader.UnicodeReader;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** Reads a scenario, which is YAML. Its keys are the command's own options without the dashes, so it holds whatever they can. */
public final class ScenarioFile {
    private static final int LONGEST_CHARACTERS = 1 << 20;
    private static final int DEEPEST_NESTING = 10;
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
            return scripts.stream().map(FileArgument.class::cast).anyMatch(WorkloadOptions::namesImportedScript);
        }
        return name.equals("--imported") && value.equals(true);
    }

    private Object parse(String name, List<Node> values, int line) {
        CommandLine copy = Parser.of(command.userObject().getClass());
        try {
            if (values.isEmpty()) {
                throw mistake(line, "the list is empty. Give it a value, or remove the line.");
            }
            copy.parseArgs(
                    values.stream().map(value -> name + "=" + scalar(value)).toArray(String[]::new));
        } catch (CommandLine.ParameterException e) {
            throw mistake(line, String.valueOf(e.getMessage()));
        }
        Object value = copy.getCommandSpec().findOption(name).getValue();
        return value instanceof List<?> list ? list.stream().map(this::located).toList() : located(value);
    }

    /** Resolves a path against the scenario's folder, so that the scenario can be run from anywhere. */
    private Object located(Object value) {
        return value instanceof FileArgument argument ? argument.in(file) : value;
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
