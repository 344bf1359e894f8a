package dev.pgduel.logimport.traffic;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What a SET, a RESET or a call of {@code set_config} does to one setting.
 *
 * @param name in lower case, or {@link #ALL}
 * @param value as {@code set_config} takes it, or null for the default
 * @param isLocal whether it ends with its transaction
 */
record SettingChange(String name, @Nullable String value, boolean isLocal) {
    static final String ALL = "all";

    /** Each driver and each pool sets these for itself. */
    private static final Pattern OF_DRIVERS = Pattern.compile(
            "application_name|extra_float_digits|client_encoding|names|datestyle|intervalstyle|client_min_messages|bytea_output"
                    + "|standard_conforming_strings|(default_)?transaction_\\w+(?<!timeout)");

    private static final Pattern SET =
            Pattern.compile("(?is)(?:set|reset|discard)\\s+(?:(local|session)\\s+(?!authorization))?"
                    + "(time\\s+zone|session\\s+authorization|[\\w.\"]+)\\s*(?:=|to\\b)?(.*)");

    private static final Map<String, String> SYNONYMS =
            Map.of("time zone", "timezone", "schema", "search_path", "session authorization", "session_authorization");

    /** Takes a statement whose role is {@link Role#SETTING}. It is empty if the statement is not understood. */
    static List<SettingChange> of(Logged statement) {
        List<Logged.Value> values = statement.values();
        if (statement.shape().words.startsWith("select")) {
            return IntStream.range(0, values.size() / 3)
                    .mapToObj(i -> new SettingChange(
                            String.valueOf(values.get(3 * i).text()).toLowerCase(Locale.ROOT),
                            values.get(3 * i + 1).text(),
                            String.valueOf(values.get(3 * i + 2).text()).matches("(?i)t|true|on|y|yes|1")))
                    .toList();
        }
        Matcher set = SET.matcher(statement.shape().text);
        if (!set.matches()) {
            return List.of();
        }
        String written = set.group(2).toLowerCase(Locale.ROOT).replace("\"", "").replaceAll("\\s+", " ");
        String name = SYNONYMS.getOrDefault(written, written);
        String rest = set.group(3).strip();
        boolean resets = rest.matches("(?i)|default") || (name.equals("timezone") && rest.equalsIgnoreCase("local"));
        return List.of(new SettingChange(
                name,
                resets ? null : value(rest, values.iterator(), name.equals("search_path")),
                "local".equalsIgnoreCase(set.group(1))));
    }

    /** SET quotes each item of a list of names, and {@code set_config} takes the list as it stands. */
    private static String value(String list, Iterator<Logged.Value> literals, boolean ofNames) {
        StringBuilder value = new StringBuilder();
        for (String token : Sql.tokens(list)) {
            String item = token.charAt(0) <= Shape.PARAMETER
                    ? String.valueOf(literals.next().text())
                    : token.startsWith("\"")
                            ? token.substring(1, token.length() - 1).replace("\"\"", "\"")
                            : token.toLowerCase(Locale.ROOT);
            if (token.equals(",")) {
                value.append(", ");
            } else if (!token.isBlank()) {
                value.append(
                        ofNames && !item.matches("[a-z_][a-z\\d_]*") ? '"' + item.replace("\"", "\"\"") + '"' : item);
            }
        }
        return value.toString();
    }

    boolean isTheDrivers() {
        return OF_DRIVERS.matcher(name).matches();
    }

    void applyTo(Map<String, String> settings) {
        if (name.equals(ALL)) {
            settings.clear();
        } else if (value == null || (name.equals("role") && value.equals("none"))) {
            settings.remove(name);
        } else {
            settings.put(name, value);
        }
    }

    /** One statement that makes some changes for the rest of its transaction, so that a pooled connection keeps none of them. */
    static Logged asLocal(List<SettingChange> changes, Templates templates) {
        List<@Nullable String> values = new ArrayList<>();
        changes.forEach(change -> values.add(change.value));
        return templates.logged(
                IntStream.range(0, changes.size())
                        .mapToObj(i ->
                                "set_config('" + changes.get(i).name.replace("'", "''") + "', $" + (i + 1) + ", true)")
                        .collect(joining(", ", "select ", "")),
                values);
    }
}
