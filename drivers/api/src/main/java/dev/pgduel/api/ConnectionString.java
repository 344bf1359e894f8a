package dev.pgduel.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a connection string into libpq's keywords. No message quotes the string, for it may hold a password. */
final class ConnectionString {
    private static final String FORM = "Write postgres://user@host:port/name, with special characters percent-encoded.";
    private static final Pattern SCHEME = Pattern.compile("([A-Za-z][A-Za-z0-9:+]*)://(.*)", Pattern.DOTALL);
    private static final Pattern POSTGRES = Pattern.compile("(?:jdbc:|r2dbcs?:(?:pool:)?)?postgres(?:ql)?");
    // java.net.URI gives no host for a name with an underscore.
    private static final Pattern PARTS = Pattern.compile("(?:(?<user>[^:/?]*)(?::(?<password>[^/?]*))?@)?"
            + "(?<host>\\[[^]]*]|[^:/?@]*)(?::(?<port>\\d*))?(?:/(?<dbname>[^?@]*))?(?:\\?(?<query>.*))?");
    private static final Pattern HOST_LIST = Pattern.compile("(?:[^/?]*@)?[^/?@]*,[^/?@]*(?:[/?][^@]*)?");
    private static final Pattern PAIR =
            Pattern.compile("\\G\\s*(\\w+)\\s*=\\s*(?:'((?:[^'\\\\]++|\\\\.)*+)'|((?:[^\\s'\\\\]++|\\\\.)*+))");
    private static final List<String> KEYWORDS = List.of(
            "host",
            "port",
            "dbname",
            "user",
            "password",
            "passfile",
            "sslmode",
            "sslrootcert",
            "options",
            "currentschema",
            "application_name",
            "connect_timeout",
            "ssl");
    private static final Map<String, String> SYNONYMS = Map.of(
            "applicationname", "application_name", "connecttimeout", "connect_timeout", "schema", "currentschema");

    private ConnectionString() {}

    static Map<String, String> parse(String text) {
        Matcher url = SCHEME.matcher(text.strip());
        return url.matches() ? fromUrl(url.group(1), url.group(2)) : fromPairs(text.strip());
    }

    static BadInputException severalHosts() {
        return new BadInputException("A comparison needs one server, but several hosts are listed. Name one.");
    }

    private static Map<String, String> fromUrl(String scheme, String rest) {
        if (!POSTGRES.matcher(scheme.toLowerCase(Locale.ROOT)).matches()) {
            throw new BadInputException("A " + scheme + ":// URL is not PostgreSQL. " + FORM);
        }
        if (HOST_LIST.matcher(rest).matches()) {
            throw severalHosts();
        }
        Matcher parts = PARTS.matcher(rest);
        if (!parts.matches()) {
            throw new BadInputException("The database URL cannot be read. " + FORM);
        }
        Map<String, String> found = new HashMap<>();
        for (String keyword : List.of("user", "password", "host", "port", "dbname")) {
            String value = parts.group(keyword);
            if (value != null && !value.isEmpty()) {
                found.put(keyword, decode(keyword.equals("host") ? value.replaceAll("[\\[\\]]", "") : value));
            }
        }
        for (String pair : requireNonNullElse(parts.group("query"), "").split("&", -1)) {
            int equals = pair.indexOf('=');
            if (equals > 0) {
                put(found, pair.substring(0, equals), decode(pair.substring(equals + 1)));
            } else if (!pair.isEmpty()) {
                throw new BadInputException("A setting in the database URL has no value. " + FORM);
            }
        }
        // To pgjdbc and R2DBC, asking for TLS with no mode means checking the certificate and the name.
        if (scheme.startsWith("r2dbcs") || Boolean.parseBoolean(found.get("ssl"))) {
            found.putIfAbsent("sslmode", "verify-full");
        }
        return found;
    }

    private static Map<String, String> fromPairs(String text) {
        Map<String, String> found = new HashMap<>();
        Matcher pair = PAIR.matcher(text);
        int end = 0;
        while (pair.find()) {
            String value = pair.group(2) != null ? pair.group(2) : pair.group(3);
            put(found, pair.group(1), value.replaceAll("\\\\(.)", "$1"));
            end = pair.end();
        }
        if (found.isEmpty() || end < text.length()) {
            throw new BadInputException("The database is neither a URL nor keyword=value pairs. " + FORM);
        }
        return found;
    }

    private static void put(Map<String, String> found, String name, String value) {
        String lower = name.toLowerCase(Locale.ROOT);
        String keyword = SYNONYMS.getOrDefault(lower, lower);
        if (!KEYWORDS.contains(keyword)) {
            throw BadInputException.unknown("connection setting", name, KEYWORDS);
        }
        found.put(keyword, value);
    }

    private static String decode(String part) {
        try {
            return URLDecoder.decode(part.replace("+", "%2B"), UTF_8);
        } catch (IllegalArgumentException e) {
            throw new BadInputException("The database URL has a stray %. Write a percent sign as %25.");
        }
    }
}
