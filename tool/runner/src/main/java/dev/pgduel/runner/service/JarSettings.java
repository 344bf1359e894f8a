package dev.pgduel.runner.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.runner.scenario.ServiceContender;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.YAMLException;

/** The settings in a service's own {@code application} files, as far as pgduel must know them to replace its addresses. */
final class JarSettings {
    private static final Pattern FILE = Pattern.compile(
            "(?:(?:BOOT|WEB)-INF/classes/)?(?:config/)?application(?:-([\\w-]+))?\\.(properties|ya?ml)");
    private static final Pattern JDBC_URL = Pattern.compile("jdbc:postgresql://[^?\\s]*(?:\\?(\\S*))?");
    private static final Pattern PROFILES =
            Pattern.compile("springprofilesactive|quarkusprofile|micronautenvironments");
    private static final Pattern MAIN_URL = Pattern.compile(
            "(?:%prod)?(?:springdatasource(?:hikarijdbc)?url|quarkusdatasourcejdbcurl|datasourcesdefaulturl)");

    /** These say how to reach the user's own server and log in to it, and so do not apply to the given one. */
    private static final Pattern OF_THE_SERVER = Pattern.compile(
            "(?i)(user|password|ssl\\w*|ApplicationName|socketFactory\\w*|cloudSql\\w*|ipTypes|targetServerType|gss\\w*|authenticationPluginClassName)(=.*)?|");

    /** Each value of each setting, by the setting's loose name. A file with several documents may give several. */
    private final Map<String, List<String>> values = new HashMap<>();

    /** Reads the base files, and those of the profiles that they or the given settings make active. */
    JarSettings(ServiceContender service, Map<String, String> given) throws IOException {
        read(service, Set.of(""));
        Set<String> active = new HashSet<>();
        given.forEach((name, value) -> active.addAll(
                PROFILES.matcher(ServiceSettings.loose(name)).matches()
                        ? List.of(value.split("\\s*,\\s*"))
                        : List.of()));
        if (active.isEmpty()) {
            values.forEach((name, own) -> own.forEach(value ->
                    active.addAll(PROFILES.matcher(name).matches() ? List.of(value.split("\\s*,\\s*")) : List.of())));
        }
        Map<String, List<String>> base = new HashMap<>(values);
        values.clear();
        read(service, active);
        base.forEach(values::putIfAbsent);
        given.forEach((name, value) -> values.put(ServiceSettings.loose(name), List.of(value)));
    }

    private void read(ServiceContender service, Set<String> profiles) throws IOException {
        for (Path jar : service.ownJars()) {
            try (ZipFile zip = new ZipFile(jar.toFile())) {
                for (ZipEntry entry : zip.stream().toList()) {
                    Matcher name = FILE.matcher(entry.getName());
                    if (name.matches() && profiles.contains(requireNonNullElse(name.group(1), ""))) {
                        read(zip.getInputStream(entry), name.group(2));
                    }
                }
            }
        }
    }

    private void read(InputStream file, String ending) throws IOException {
        try {
            if (ending.equals("properties")) {
                Properties properties = new Properties();
                properties.load(file);
                add("", properties);
            } else {
                new Yaml().loadAll(file).forEach(document -> add("", document));
            }
        } catch (YAMLException | IllegalArgumentException e) {
            // The service will fail on the same file, and say why.
        }
    }

    private void add(String name, @Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            map.forEach((key, child) -> add(name + key, child));
        } else {
            values.computeIfAbsent(ServiceSettings.loose(name), absent -> new ArrayList<>())
                    .add(String.valueOf(value));
        }
    }

    boolean has(String name) {
        return values.containsKey(ServiceSettings.loose(name));
    }

    /** The parameters of its own JDBC URL, such as {@code stringtype}, each after an ampersand. */
    String jdbcParameters() {
        List<String> urls = values.entrySet().stream()
                .filter(each -> MAIN_URL.matcher(each.getKey()).matches())
                .flatMap(each -> each.getValue().stream())
                .toList();
        List<String> found = urls.stream()
                .flatMap(url -> JDBC_URL.matcher(url).results())
                .map(url -> parameters(requireNonNullElse(url.group(1), "")))
                .distinct()
                .toList();
        if (urls.stream()
                .anyMatch(url -> ServiceContender.PLACEHOLDER.matcher(url).find())) {
            return "";
        }
        if (found.size() > 1 || found.stream().anyMatch(each -> each.contains("${"))) {
            throw new BadInputException(
                    "pgduel cannot tell which parameters the service's own JDBC URL would have. Name them, as in --property 'spring.datasource.url={{jdbcUrl}}"
                            + found.stream()
                                    .max(Comparator.comparingInt(String::length))
                                    .orElseThrow() + "', or with the like property of your framework.");
        }
        return found.isEmpty() ? "" : found.get(0);
    }

    /** The URL may be the default of a placeholder, whose closing brace then follows it. */
    private static String parameters(String query) {
        return Stream.of((query.contains("${") ? query : query.replaceFirst("}+$", "")).split("&", -1))
                .filter(each -> !OF_THE_SERVER.matcher(each).matches())
                .map("&"::concat)
                .collect(joining());
    }
}
