package dev.pgduel.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads a service from libpq's {@code pg_service.conf}. No message quotes a line, for it may hold a password. */
final class ServiceFile {
    private static final long LARGEST_BYTES = 1 << 20;

    private ServiceFile() {}

    /** The user's own file comes first, and then the system's. */
    static UrlSettings read(String service, Path home, Map<String, String> environment) {
        List<Path> files = List.of(
                Path.of(environment.getOrDefault(
                        "PGSERVICEFILE", home.resolve(".pg_service.conf").toString())),
                Path.of(environment.getOrDefault("PGSYSCONFDIR", "/etc/postgresql-common"), "pg_service.conf"));
        return files.stream()
                .filter(Files::isRegularFile)
                .flatMap(file -> section(file, service).stream())
                .findFirst()
                .orElseThrow(() -> new BadInputException("There is no service \"" + service + "\" in " + files.get(0)
                        + " or " + files.get(1) + ". Name its file with PGSERVICEFILE, or unset PGSERVICE."));
    }

    private static Optional<UrlSettings> section(Path file, String service) {
        List<String> lines = lines(file);
        int start = lines.indexOf("[" + service + "]");
        if (start < 0) {
            return Optional.empty();
        }
        UrlSettings settings = new UrlSettings(null);
        for (int at = start + 1; at < lines.size() && !lines.get(at).startsWith("["); at++) {
            String[] setting = lines.get(at).split("=", 2);
            if (setting[0].isEmpty() || setting[0].startsWith("#")) {
                continue;
            }
            if (setting.length < 2) {
                throw new BadInputException(file + ", line " + (at + 1) + ": write a setting as name=value.");
            }
            settings.put(setting[0].strip(), setting[1].strip());
        }
        return Optional.of(settings);
    }

    private static List<String> lines(Path file) {
        try {
            if (Files.size(file) > LARGEST_BYTES) {
                throw new BadInputException(
                        file + " is over the limit of 1 MB for a service file. Name another with PGSERVICEFILE.");
            }
            return new String(Files.readAllBytes(file), UTF_8)
                    .replace("\uFEFF", "")
                    .lines()
                    .map(String::strip)
                    .toList();
        } catch (IOException e) {
            throw new BadInputException("Cannot read the service file " + file + ". Check its permissions.", e);
        }
    }
}
