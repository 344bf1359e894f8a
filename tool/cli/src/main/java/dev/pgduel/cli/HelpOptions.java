package dev.pgduel.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Lays a command's options out under headings, with its own defaults, and without the shared ones that it has no use for. */
final class HelpOptions {
    private static final Map<String, String> HIDDEN = Map.of(
            "http", "p99", "faults", "seed", "sustain", "details", "pgbench", "details", "fsync", "details", "diff",
            "details");

    /** The headings with their options, in the order in which they are shown. Any other option stands under the last. */
    private static final List<Map.Entry<String, String>> GROUPS = List.of(
            Map.entry(
                    "Common options",
                    "scenario contender requests fault threads clients pool rate p99 time rows db allow-writes quick out format"),
            Map.entry("What to run", "workload script sql param define batch env setup data teardown"),
            Map.entry(
                    "What to compare",
                    "baseline property settings delay cores set combined mongodb target jdk jvm-arg"),
            Map.entry(
                    "How long to measure",
                    "rounds precision max-rounds gate max-time resume watch max-warmup turn turns cool-down"),
            Map.entry("The database", "pg-version pg-bin server-metrics"),
            Map.entry("More options", "details flame seed"));

    /** A shorter list is easier to read as it is. */
    private static final int FEWEST_GROUPED = 12;

    private HelpOptions() {}

    static void layOut(CommandLine pgduel) {
        pgduel.getSubcommands()
                .forEach((name, command) -> command.getHelpSectionMap()
                        .put(
                                CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST,
                                help -> list(
                                        help,
                                        help.commandSpec().options().stream()
                                                .filter(option -> !option.hidden()
                                                        && !option.longestName()
                                                                .matches("--(" + HIDDEN.getOrDefault(name, "") + ")"))
                                                .map(option -> withDefault(
                                                        option,
                                                        help.commandSpec().userObject()))
                                                .toList())));
    }

    private static OptionSpec withDefault(OptionSpec option, Object command) {
        Map<String, String> defaults = new HashMap<>(Map.of("--settings", "equal"));
        if (command instanceof StoringCommand storing) {
            defaults.putAll(storing.defaultsInHelp());
        }
        String usual = defaults.get(option.longestName());
        return usual == null
                ? option
                : option.toBuilder()
                        .description(String.join(" ", option.description()) + " Default: " + usual + ".")
                        .build();
    }

    private static String list(CommandLine.Help help, List<OptionSpec> options) {
        if (options.size() < FEWEST_GROUPED) {
            return help.optionListExcludingGroups(options);
        }
        List<OptionSpec> left = new ArrayList<>(options);
        StringBuilder text = new StringBuilder();
        for (Map.Entry<String, String> group : GROUPS) {
            List<OptionSpec> own = new ArrayList<>(Stream.of(group.getValue().split(" "))
                    .flatMap(name -> options.stream()
                            .filter(option -> option.longestName().equals("--" + name)))
                    .toList());
            left.removeAll(own);
            own.addAll(group.equals(GROUPS.get(GROUPS.size() - 1)) ? left : List.of());
            text.append(
                    own.isEmpty()
                            ? ""
                            : "\n" + group.getKey() + ":\n"
                                    + help.optionListExcludingGroups(
                                            own, help.createDefaultLayout(), null, help.parameterLabelRenderer()));
        }
        return text.toString();
    }
}
