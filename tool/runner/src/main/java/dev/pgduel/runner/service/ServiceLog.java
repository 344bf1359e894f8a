package dev.pgduel.runner.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.results.text.Passwords;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a service has printed. It may repeat anything that the service was sent or has read, so it goes to the screen
 * only, and never into a message that could be stored.
 *
 * @param secrets the texts to mask even there
 */
record ServiceLog(Path file, Collection<String> secrets) {
    private static final int LINES = 15;
    private static final int BYTES = 1 << 20;
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[\\d;]*m");

    /** The last lines, without colours or stack frames, since a failure's cause stands in the lines between those. */
    List<String> end() {
        String text;
        try (InputStream log = Files.newInputStream(file)) {
            long skipped = log.skip(Math.max(0, Files.size(file) - BYTES));
            // A line that was cut may begin with the rest of a secret.
            text = new String(log.readNBytes(BYTES), UTF_8).replaceFirst(skipped > 0 ? "^.*" : "", "");
        } catch (IOException e) {
            return List.of();
        }
        text = COLOUR.matcher(text).replaceAll("");
        for (String secret : secrets.stream()
                .filter(each -> !each.isEmpty())
                .sorted(Comparator.comparing(String::length).reversed())
                .toList()) {
            text = text.replace(secret, Passwords.STARS);
        }
        List<String> lines = text.lines()
                .filter(line -> !line.isBlank() && !line.matches("\\s+(at \\S+\\(.*|\\.\\.\\. \\d+ .*)"))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - LINES))
                .map(line -> Passwords.hide(line).replaceFirst("^(.{300}).+", "$1..."))
                .toList();
    }
}
