package dev.pgduel.runner.scenario;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Manifest;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** An echo server that runs elsewhere. pgduel starts no JVM for it, and does not see its database. */
public record TargetContender(String label, String host, int port) implements Contender {
    private static final Pattern WRITTEN =
            Pattern.compile("(?:([^=]+)=)?http://([\\w.-]+|\\[[0-9a-fA-F:]+])(?::(\\d{1,5}))?/?");

    /** Reads {@code [LABEL=]URL}. */
    public static TargetContender parse(String text) {
        Matcher target = WRITTEN.matcher(text.strip());
        if (!target.matches()) {
            throw new BadInputException(
                    "Give --target an echo server's address, as in http://host:8080 or LABEL=http://host:8080.");
        }
        String port = requireNonNullElse(target.group(3), "80");
        return new TargetContender(
                requireNonNullElse(target.group(1), target.group(2) + ":" + port),
                target.group(2),
                Integer.parseInt(port));
    }

    /** Returns what a run records of it, with some more settings. */
    public Manifest.Entry entry(Map<String, String> more) {
        Map<String, String> settings = new TreeMap<>(more);
        settings.putAll(Map.of("host", host, "port", Integer.toString(port)));
        return new Manifest.Entry(label, Manifest.TARGET, Manifest.TARGET, null, false, settings, List.of());
    }

    @Override
    public List<Path> jars() {
        return List.of();
    }

    @Override
    public List<String> ownJvmArguments() {
        return List.of();
    }

    @Override
    public List<String> usualJvmArguments() {
        return List.of();
    }

    @Override
    public List<Object> identity() {
        return List.of(label, host, port);
    }

    @Override
    public int connections(@Nullable Integer askedPool) {
        return 0;
    }

    @Override
    public boolean takesShortLogins() {
        return true;
    }

    @Override
    public TargetContender labelled(String other) {
        return new TargetContender(other, host, port);
    }

    @Override
    public TargetContender withOwnJvmArguments(List<String> arguments) {
        return this;
    }
}
