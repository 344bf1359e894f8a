package dev.pgduel.harness.catalog;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A labelled driver, version and options, as the user writes it: {@code [LABEL=]NAME[@VERSION][,OPTION=VALUE…]}.
 *
 * @param name a built-in contender, which stands for a driver and some options
 * @param version a release of the driver's library or the path of a jar of it, or null for the one that was built in
 */
public record ContenderSpec(
        String label, String name, @Nullable String version, Map<String, String> options) {
    private static final int LONGEST_LABEL = 80;
    private static final Pattern HEAD = Pattern.compile("(?:([^=]+)=)?([\\w-]+)(?:@([\\w.-]+|.+\\.jar))?");

    public ContenderSpec {
        options = Collections.unmodifiableMap(new LinkedHashMap<>(options));
    }

    public static ContenderSpec parse(String text) {
        // A comma starts an option only before "name=", so a value may hold commas.
        String[] parts = text.strip().split(",\\s*(?=[\\w.]+=)", -1);
        Map<String, String> options = new LinkedHashMap<>();
        for (int i = 1; i < parts.length; i++) {
            String[] option = parts[i].split("=", 2);
            if (option[0].matches("(?i).*(password|url)")) {
                throw new BadInputException("The option " + option[0] + " could hold a password, and a contender's"
                        + " options are stored. Give the server with --db and the password with PGPASSWORD.");
            }
            options.put(option[0], option[1]);
        }
        Matcher head = HEAD.matcher(parts[0]);
        if (!head.matches()) {
            throw new BadInputException("Cannot read the contender \"" + parts[0] + "\". Write one in each"
                    + " --contender, as [LABEL=]NAME[@VERSION][,OPTION=VALUE...].");
        }
        String label = requireNonNullElse(head.group(1), parts[0].replaceFirst("@.*[/\\\\]", "@"));
        return new ContenderSpec(checkedLabel(label), head.group(2), head.group(3), options);
    }

    /** A label without the space around it, unless it is unfit to head a row. */
    public static String checkedLabel(String written) {
        String label = written.strip();
        if (label.isEmpty() || label.length() > LONGEST_LABEL || label.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException("A contender's label is one line of 1 to " + LONGEST_LABEL + " characters.");
        }
        return label;
    }

    /** The jar that it names in place of a release. */
    public Optional<Path> localJar() {
        return Optional.ofNullable(version)
                .filter(name -> name.endsWith(".jar"))
                .map(name -> Path.of(name).toAbsolutePath().normalize());
    }

    public ContenderSpec labelled(String other) {
        return new ContenderSpec(other, name, version, options);
    }

    /** The form that {@link #parse} reads. */
    @Override
    public String toString() {
        String head = version == null ? name : name + "@" + version;
        return (label.equals(head) ? "" : label + "=")
                + head
                + options.entrySet().stream().map(option -> "," + option).collect(joining());
    }
}
