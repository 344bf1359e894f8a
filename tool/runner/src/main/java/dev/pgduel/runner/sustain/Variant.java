package dev.pgduel.runner.sustain;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.text.Passwords;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The changes that one leg makes to the server and the table. */
public record Variant(Map<String, String> settings, boolean unlogged, boolean noIndexes) {
    public static final Variant PLAIN = new Variant(Map.of(), false, false);

    private static final Pattern SETTING = Pattern.compile("\\s*([A-Za-z_][\\w.]*)\\s*=\\s*(\\P{Cc}*?)\\s*");
    private static final String PGDUELS_OWN =
            "port|listen_addresses|unix_socket_directories|data_directory|\\w+_file|search_path";

    /** Reads the value of {@code --set}. */
    public static Variant setting(String text) {
        Matcher setting = SETTING.matcher(text);
        if (!setting.matches()) {
            throw new BadInputException(
                    "Cannot read --set " + text + ". Write NAME=VALUE, as in synchronous_commit=off.");
        }
        String name = setting.group(1).toLowerCase(Locale.ROOT);
        if (name.matches(PGDUELS_OWN)) {
            throw new BadInputException("pgduel sets " + name + " itself. Leave it out; --data-dir chooses the disk.");
        }
        if (!Passwords.hide(text).equals(text)) {
            throw new BadInputException(
                    "The value of --set " + name + " holds a password, and settings are stored. Leave it out.");
        }
        return new Variant(Map.of(name, setting.group(2)), false, false);
    }

    public Variant and(Variant other) {
        Map<String, String> both = new TreeMap<>(settings);
        both.putAll(other.settings);
        return new Variant(both, unlogged || other.unlogged, noIndexes || other.noIndexes);
    }

    /** The options that ask for this variant. */
    List<String> options() {
        List<String> words = new ArrayList<>();
        settings.forEach((name, value) -> words.addAll(List.of("--set", name + "=" + value)));
        words.addAll(unlogged ? List.of("--unlogged") : List.of());
        words.addAll(noIndexes ? List.of("--no-indexes") : List.of());
        return words;
    }

    /** The label of a leg. */
    String label(String writer) {
        return writer
                + options().stream()
                        .filter(word -> !word.equals("--set"))
                        .map(word -> ", " + word.replaceFirst("^--", ""))
                        .collect(joining());
    }
}
