package dev.pgduel.api;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings of a connection string, sorted into those that every driver gets, one library's own, and those that go unused. */
public final class UrlSettings {
    private static final List<String> KEYWORDS = List.of(
            "host",
            "hostaddr",
            "port",
            "dbname",
            "user",
            "password",
            "passfile",
            "service",
            "sslmode",
            "sslrootcert",
            "options",
            "currentschema",
            "timezone",
            "ssl",
            "sslfactory");
    /** The keyword that holds the name of a setting that needs TLS, and asks for no check of the certificate. */
    static final String NEEDS_TLS = "needs tls";

    private static final Map<String, String> SYNONYMS = Map.of("schema", "currentschema", "database", "dbname");

    /** Settings of libpq, of pgjdbc and of hosting consoles that change neither security nor what a call costs. */
    private static final Pattern HARMLESS = Pattern.compile(
            "(fallback_)?application_?name|connect_?timeout|client_encoding|keepalives\\w*|tcp_user_timeout|target_session_attrs|targetservertype"
                    + "|host_?recheck\\w+|load_?balance_?hosts|sslsni|sslcompression|pgbouncer|connection_limit|pool_timeout|statement_cache_size|supa");

    /** The settings of pgjdbc that people also put into a URL that is not JDBC's. */
    private static final Pattern OF_PGJDBC = Pattern.compile(
            "preparethreshold|preparedstatementcache\\w+|rewritebatchedinserts|preferquerymode|defaultrowfetchsize|stringtype|binarytransfer\\w*");

    /** A setting with such a name may ask for security, so it is never passed over or left to one library. */
    private static final Pattern OF_SECURITY = Pattern.compile(
            ".*(ssl|tls|gss|krb|kerberos|jaas|auth|cert|channel_?binding|require|socketfactory|password|secret|token).*");

    /** The values with which those ask for nothing that is not given anyway. */
    private static final Pattern NO_DEMAND = Pattern.compile(
            "(channel_?binding|gssencmode|sslcertmode)=(disable|allow|prefer)|sslnegotiation=postgres|ssl_max_protocol_version=tlsv1\\.3|requiressl=0|ssl_min_protocol_version=tlsv1(\\.[12])?");

    private final @Nullable String scheme;
    private final Map<String, String> keywords = new HashMap<>();
    private final Map<String, Map<String, String>> byDriver = new TreeMap<>();
    private final Set<String> unused = new TreeSet<>();
    private String target = "";

    /** Takes the driver whose own form of URL it is, or null for libpq's. */
    UrlSettings(@Nullable String scheme) {
        this.scheme = scheme;
    }

    /** Reads the same strings as {@link Database#parse(String)}, whose result holds the settings that every driver gets. */
    public static UrlSettings of(String text) {
        return ConnectionString.parse(text);
    }

    /** The settings that belong to one library, by the name of its driver, for {@link Options#with}. */
    public Map<String, Map<String, String>> byDriver() {
        return Collections.unmodifiableMap(byDriver);
    }

    /** The names of the settings that are accepted, and have no effect. */
    public Set<String> unused() {
        return Collections.unmodifiableSet(unused);
    }

    /** Whether {@code ssl=true} is read more strictly than libpq, whose form of URL this is, would read it. */
    public boolean isStricterThanLibpq() {
        return scheme == null && !keywords.containsKey("sslmode") && Boolean.parseBoolean(keywords.get("ssl"));
    }

    /** The setting that chooses among several hosts, as in {@code targetServerType=primary}, or else empty. */
    public String target() {
        return target;
    }

    Map<String, String> keywords() {
        return keywords;
    }

    void put(String name, String value) {
        String lower = name.toLowerCase(Locale.ROOT);
        String keyword = SYNONYMS.getOrDefault(lower, lower);
        if (keyword.matches("target_session_attrs|targetservertype")) {
            target = name + "=" + value;
        }
        if (keyword.equals("ssl")) {
            keywords.put(keyword, Boolean.toString(asksForTls(value)));
        } else if (KEYWORDS.contains(keyword)) {
            keywords.put(keyword, value);
        } else if ((keyword + "=" + value).matches("(?i)requiressl=1|sslnegotiation=direct")) {
            keywords.put(NEEDS_TLS, name);
        } else if (HARMLESS.matcher(keyword).matches()
                || NO_DEMAND
                        .matcher(keyword + "=" + value.toLowerCase(Locale.ROOT))
                        .matches()) {
            unused.add(name);
        } else if (OF_SECURITY.matcher(keyword).matches()) {
            throw refusal(name, keyword);
        } else if (scheme != null || OF_PGJDBC.matcher(keyword).matches()) {
            byDriver.computeIfAbsent(
                            OF_PGJDBC.matcher(keyword).matches() && !"r2dbc".equals(scheme)
                                    ? "pgjdbc"
                                    : requireNonNull(scheme),
                            absent -> new TreeMap<>())
                    .put(name, value);
        } else {
            throw BadInputException.unknown("connection setting", name, KEYWORDS);
        }
    }

    /** To pgjdbc an empty value is true. Other spellings mean different things to different libraries. */
    private boolean asksForTls(String value) {
        if (value.matches("(?i)false|0|no|off|disable")) {
            return false;
        }
        if (value.equalsIgnoreCase("true") || (value.isEmpty() && "pgjdbc".equals(scheme))) {
            return true;
        }
        throw new BadInputException(
                "The setting ssl is true or false, and pgduel drops no demand for security. Write sslmode=require, or sslmode=verify-full to check the certificate too.");
    }

    /** Whether the string is pgjdbc's, to which sslmode overrides ssl. */
    boolean isJdbc() {
        return "pgjdbc".equals(scheme);
    }

    private static BadInputException refusal(String name, String keyword) {
        if (keyword.matches("channel_?binding")) {
            return new BadInputException(
                    "Not every driver can require channel binding, and pgduel drops no demand for security. Remove "
                            + name
                            + ", and give sslmode=verify-full&sslrootcert=system, which also stops anyone in between.");
        }
        if (keyword.matches(
                "ssl(cert|key|password|certmode|crl\\w*|_m\\w+|hostnameverifier|passwordcallback)|require\\w+|gss\\w+|krb\\w+|kerberos\\w+|jaas\\w+|auth\\w+|socketfactory\\w*")) {
            return new BadInputException(
                    "Not every driver can meet the setting " + name
                            + ", and pgduel drops no demand for security. Log in with a password, and remove that setting, or unset its variable.");
        }
        return BadInputException.unknown("connection setting", name, KEYWORDS);
    }
}
