package dev.pgduel.cli;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import picocli.CommandLine;

/** Keeps out of a command's help the options that it shares with others, and refuses or has no use for. */
final class HelpOptions {
    private static final Map<String, String> HIDDEN = Map.of(
            "http",
            "p99",
            "faults",
            "flame|seed",
            "explain",
            "server-metrics|resume|gate|max-time|jvm-arg|rounds|precision|max-rounds|quick|turn|turns|max-warmup|flame|cores|rate|p99",
            "sustain",
            "details",
            "pgbench",
            "details",
            "fsync",
            "details",
            "diff",
            "details");

    private HelpOptions() {}

    static void hideThoseThatDoNotApply(CommandLine pgduel) {
        HIDDEN.forEach((command, names) -> requireNonNull(
                        pgduel.getSubcommands().get(command))
                .getHelpSectionMap()
                .put(
                        CommandLine.Model.UsageMessageSpec.SECTION_KEY_OPTION_LIST,
                        help -> help.optionListExcludingGroups(help.commandSpec().options().stream()
                                .filter(option -> !option.hidden()
                                        && !option.longestName().matches("--(" + names + ")"))
                                .toList())));
    }
}
