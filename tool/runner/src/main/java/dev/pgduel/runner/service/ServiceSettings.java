package dev.pgduel.runner.service;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Json;
import dev.pgduel.runner.scenario.ServiceContender;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;

/**
 * Lays a service's port and database over the user's own settings. Every other setting reaches the service as it is,
 * because the fence, and not this class, keeps the service from other servers.
 */
final class ServiceSettings {
    /** Spring Boot ranks the properties in this variable above all other variables and system properties. */
    private static final String SPRING_JSON = "SPRING_APPLICATION_JSON";

    private final ServiceAddresses addresses;
    private final Map<String, String> givenByLooseName = new HashMap<>();
    private final Set<String> replaced = new TreeSet<>();

    ServiceSettings(ServiceAddresses addresses) {
        this.addresses = addresses;
        addresses.variables().forEach((name, value) -> givenByLooseName.put(loose(name), value));
    }

    /** Frameworks take {@code server.port} and {@code SERVER_PORT} for one setting. This is the same for both. */
    static String loose(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[-_.]", "");
    }

    /** Adds the port and the database to the variables that the service inherits. */
    void applyTo(Map<String, String> variables) {
        variables.replaceAll(this::value);
        addresses.variables().forEach(variables::putIfAbsent);
    }

    /** Returns the JVM's arguments, with the placeholders of their system properties filled in. */
    List<String> applyTo(List<String> arguments) {
        return arguments.stream()
                .map(argument -> {
                    String[] property = argument.split("=", 2);
                    return argument.startsWith("-D") && property.length == 2
                            ? property[0] + "=" + value(property[0].substring(2), property[1])
                            : argument;
                })
                .toList();
    }

    /** The names of the user's settings that named another port, database or login. */
    Set<String> replaced() {
        return replaced;
    }

    /** A value with a placeholder is the user's own way to name the given database, so it is never replaced. */
    private String value(String name, String written) {
        if (loose(name).equals(loose(SPRING_JSON))) {
            return json(written);
        }
        Matcher placeholder = ServiceContender.PLACEHOLDER.matcher(written);
        if (placeholder.find()) {
            return placeholder.replaceAll(
                    found -> Matcher.quoteReplacement(addresses.placeholders().getOrDefault(found.group(1), "")));
        }
        String given = givenByLooseName.getOrDefault(loose(name), written);
        if (!given.equals(written)) {
            replaced.add(name);
        }
        return given;
    }

    private String json(String text) {
        try {
            JsonNode root = Json.MAPPER.readTree(text);
            replaceIn(root, "");
            return root.toString();
        } catch (JsonProcessingException e) {
            // The parser's own message may quote a secret.
            throw new BadInputException(SPRING_JSON + " is not valid JSON. Fix it, or unset it.");
        }
    }

    private void replaceIn(JsonNode node, String prefix) {
        if (node instanceof ObjectNode object) {
            for (Map.Entry<String, JsonNode> field : object.properties()) {
                JsonNode child = field.getValue();
                String value = child.isValueNode() ? value(prefix + field.getKey(), child.asText()) : child.asText();
                if (!value.equals(child.asText())) {
                    field.setValue(object.textNode(value));
                }
                replaceIn(child, prefix + field.getKey() + ".");
            }
        }
    }
}
