package dev.pgduel.workload.requests;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The variables of one environment, from IntelliJ's {@code http-client.env.json} and its private twin. */
final class Environment {
    private static final String SHARED = "$shared";
    private static final List<String> FILES = List.of("http-client.env.json", "http-client.private.env.json");

    private final Map<String, Map<String, String>> byName = new TreeMap<>();
    private final @Nullable String chosen;

    /** Reads the files beside the requests, or else the nearest ones above them within their repository. */
    Environment(Path requests, @Nullable String asked) {
        Stream.iterate(
                        requests.toAbsolutePath().getParent(),
                        Objects::nonNull,
                        folder -> Files.exists(folder.resolve(".git")) ? null : folder.getParent())
                .map(folder -> FILES.stream()
                        .map(folder::resolve)
                        .filter(Files::isRegularFile)
                        .toList())
                .filter(files -> !files.isEmpty())
                .findFirst()
                .orElse(List.of())
                .forEach(this::read);
        if (asked != null && !names().contains(asked)) {
            throw names().isEmpty()
                    ? new BadInputException("There is no " + FILES.get(0) + " beside " + requests
                            + ". Put it there, or leave out --env.")
                    : BadInputException.unknown("environment", asked, names());
        }
        chosen = asked == null && names().size() == 1 ? names().get(0) : asked;
    }

    private void read(Path file) {
        try {
            JsonNode all = Json.MAPPER
                    .reader()
                    .withFeatures(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .readTree(RequestFile.text(file));
            all.properties().stream()
                    .filter(each -> each.getValue().isObject())
                    .forEach(each ->
                            add("", each.getValue(), byName.computeIfAbsent(each.getKey(), absent -> new HashMap<>())));
        } catch (JacksonException e) {
            // The parser's own message may quote a secret.
            throw RequestFile.mistake(
                    file, e.getLocation() == null ? 1 : e.getLocation().getLineNr(), "this is not JSON. Fix it.");
        }
    }

    private static void add(String prefix, JsonNode object, Map<String, String> values) {
        object.properties().forEach(field -> {
            JsonNode value = field.getValue();
            values.put(prefix + field.getKey(), value.isValueNode() ? value.asText() : value.toString());
            add(prefix + field.getKey() + ".", value, values);
        });
    }

    private List<String> names() {
        return byName.keySet().stream().filter(name -> !name.equals(SHARED)).toList();
    }

    Optional<String> value(String variable) {
        return Stream.concat(Stream.ofNullable(chosen), Stream.of(SHARED))
                .flatMap(name ->
                        Stream.ofNullable(byName.getOrDefault(name, Map.of()).get(variable)))
                .findFirst();
    }

    /** The environments that have a variable. */
    List<String> having(String variable) {
        return names().stream()
                .filter(name -> byName.getOrDefault(name, Map.of()).containsKey(variable))
                .toList();
    }
}
