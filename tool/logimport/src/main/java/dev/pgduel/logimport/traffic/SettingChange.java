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

    static final String ROLE = "role";

    /**
     * What drivers and pools set for themselves, as {@code name=value} with no value for a reset. These change only how a
     * connection is labelled and how its replies are written. Any other value of such a setting is the service's.
     */
    private static final Pattern OF_DRIVERS =
            Pattern.compile("(?is)(application_name|client_encoding|names)=.*|extra_float_digits=[23]?|datestyle=(iso)?"
                    + "|intervalstyle=(postgres|iso_8601)?|client_min_messages=(warning)?|bytea_output=(hex)?"
                    + "|standard_conforming_strings=(on)?");

    /** The drivers read only ISO dates, and pgduel reads only standard strings. */
    private static final Pattern UNUSABLE =
            Pattern.compile("(?is)datestyle=.*(sql|postgres|german).*|standard_conforming_strings=(?!on$).+");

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
                            isTrue(values.get(3 * i + 2).text())))
                    .toList();
        }
        if (statement.shape().words.startsWith("set session characteristics")) {
            return TransactionMode.namedIn(statement.shape().words, "default_transaction_");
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

    static boolean isTrue(@Nullable String value) {
        return value != null && value.matches("(?i)t|true|on|y|yes|1");
    }

    /** Takes the service's settings so far. A change that undoes one of them is the service's too. */
    boolean isTheDrivers(Map<String, String> settings) {
        // A DateStyle of ISO alone leaves the order of day and month as it was.
        boolean undoes = settings.containsKey(name) && !(name.equals("datestyle") && value != null);
        return !undoes && OF_DRIVERS.matcher(assignment()).matches();
    }

    boolean canBeReplayed() {
        return !UNUSABLE.matcher(assignment()).matches();
    }

    private String assignment() {
        return name + "=" + (value == null ? "" : value);
    }

    boolean givesUpRole() {
        return name.equals(ROLE) && (value == null || value.equals("none"));
    }

    void applyTo(Map<String, String> settings) {
        if (name.equals(ALL)) {
            // RESET ALL leaves these two alone.
            settings.keySet().retainAll(List.of(ROLE, "session_authorization"));
        } else if (value == null || givesUpRole()) {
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
