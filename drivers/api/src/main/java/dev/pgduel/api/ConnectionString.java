package dev.pgduel.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a connection string into libpq's keywords. No message quotes the string, for it may hold a password. */
final class ConnectionString {
    private static final String FORM = "Write postgres://user@host:port/name, with special characters percent-encoded.";
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9:+]*)://(.*)", Pattern.DOTALL);
    private static final Pattern POSTGRES =
            Pattern.compile("(?:jdbc:)?postgres(?:ql)?|r2dbcs?:(?:pool:)?postgres(?:ql)?(?::failover)?");
    // java.net.URI gives no host for a name with an underscore.
    private static final Pattern PARTS = Pattern.compile("(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
            + "(?<hosts>[^/?@]*)(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final Pattern HOST = Pattern.compile("(\\[[^]]*]|[^:]*)(?::(\\d*))?");
    private static final Pattern PAIR =
            Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]++|\\\\.)*+)'|((?:[^\\s'\\\\]++|\\\\.)*+))");

    private ConnectionString() {}

    static UrlSettings parse(String text) {
        // pgjdbc's short form names only a database.
        Matcher url = SCHEME.matcher(text.strip().replaceFirst("^jdbc:postgresql:(?!//)/?", "jdbc:postgresql:///"));
        return url.matches() ? fromUrl(url.group(1).toLowerCase(Locale.ROOT), url.group(2)) : fromPairs(text.strip());
    }

    private static UrlSettings fromUrl(String scheme, String rest) {
        if (!POSTGRES.matcher(scheme).matches()) {
            throw new BadInputException("A " + scheme + ":// URL is not PostgreSQL. " + FORM);
        }

        Matcher parts = PARTS.matcher(rest);
        List<Matcher> hosts = parts.matches()
                ? Arrays.stream(parts.group("hosts").split(",", -1))
                        .map(HOST::matcher)
                        .toList()
                : List.of();
        if (hosts.isEmpty() || !hosts.stream().allMatch(Matcher::matches)) {
            throw new BadInputException("The database URL cannot be read. " + FORM);
        }
        boolean jdbc = scheme.startsWith("jdbc");
        UrlSettings found = new UrlSettings(jdbc ? "pgjdbc" : scheme.startsWith("r2dbc") ? "r2dbc" : null);
        for (String keyword : List.of("user", "password", "host", "port", "dbname")) {
            String value = switch (keyword) {
                case "host" -> hosts.stream().map(host -> host.group(1)).collect(joining(","));
                case "port" ->
                    hosts.stream()
                            .map(host -> requireNonNullElse(host.group(2), ""))
                            .collect(joining(","))
                            .replaceFirst("^,+$", "");
                default -> parts.group(keyword);
            };
            if (value != null && !value.isEmpty()) {
                found.put(keyword, decode(keyword.equals("host") ? value.replaceAll("[\\[\\]]", "") : value));
            }
        }
        for (String pair : requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                // To pgjdbc a plus is a space, and a bare "ssl" is true.
                found.put(
                        pair.substring(0, equals),
                        decode(pair.substring(equals + 1).replace("+", jdbc ? " " : "+")));
            } else if (jdbc && pair.equals("ssl")) {
                found.put(pair, "true");
            } else if (!pair.isEmpty()) {
                throw new BadInputException("A setting in the database URL has no value. " + FORM);
            }
        }
        if (scheme.startsWith("r2dbcs")) {
            found.put("ssl", "true");
        }
        return found;
    }

    private static UrlSettings fromPairs(String text) {
        UrlSettings found = new UrlSettings(null);
        Matcher pair = PAIR.matcher(text);
        int end = 0;
        while (pair.find()) {
            String value = pair.group(2) != null ? pair.group(2) : pair.group(3);
            found.put(pair.group(1), value.replaceAll("\\\\(.)", "$1"));
            end = pair.end();
        }
        if (end == 0 || end < text.length()) {
            throw new BadInputException("The database is neither a URL nor keyword=value pairs. " + FORM);
        }
        return found;
    }

    private static String decode(String part) {
        try {
            return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("The database URL has a stray %. Write a percent sign as %25.");
        }
    }
}
