package dev.pgduel.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Where a server is and how to log in. It is parsed once, so no library ever sees a URL with a password.
 *
 * @param sslMode null where the user chose none
 * @param rootCertificate the certificates that {@code verify-ca} and {@code verify-full} trust
 * @param session server settings for every connection, such as {@code search_path}
 */
public record Database(
        String host,
        int port,
        String name,
        String user,
        Password password,
        @Nullable SslMode sslMode,
        @Nullable Path rootCertificate,
        Map<String, String> session) {
    /** The session setting that holds the time zone. */
    public static final String TIME_ZONE = "TimeZone";

    private static final String READ_ONLY = "default_transaction_read_only";

    public Database {
        session = Collections.unmodifiableMap(new TreeMap<>(session));
    }

    /** Reads a libpq, JDBC or R2DBC connection string. What it leaves out comes from libpq's variables and files. */
    public static Database parse(String text) {
        return parse(text, System.getenv());
    }

    public static Database parse(String text, Map<String, String> environment) {
        List<Database> all = parseAll(text, environment);
        if (all.size() > 1) {
            throw new BadInputException("A client needs one server, but several hosts are listed. Name one.");
        }
        return all.get(0);
    }

    /** Reads a string that may list several hosts, and returns a database for each. {@link UrlSettings#target} says which is wanted. */
    public static List<Database> parseAll(String text, Map<String, String> environment) {
        return LibpqDefaults.complete(ConnectionString.parse(text), environment);
    }

    /** Whether the string itself holds a password, where other users of the machine may see it. */
    public static boolean holdsPassword(String text) {
        return ConnectionString.parse(text).keywords().containsKey("password");
    }

    public Database withAddress(String otherHost, int otherPort) {
        return new Database(otherHost, otherPort, name, user, password, sslMode, rootCertificate, session);
    }

    public Database withName(String other) {
        return new Database(host, port, other, user, password, sslMode, rootCertificate, session);
    }

    public Database withLogin(String otherUser, Password otherPassword) {
        return new Database(host, port, name, otherUser, otherPassword, sslMode, rootCertificate, session);
    }

    public Database withSsl(@Nullable SslMode mode, @Nullable Path root) {
        return new Database(host, port, name, user, password, mode, root, session);
    }

    public Database withSession(String setting, String value) {
        Map<String, String> more = new HashMap<>(session);
        more.put(setting, value);
        return new Database(host, port, name, user, password, sslMode, rootCertificate, more);
    }

    /** Returns a copy with more server settings, written as {@code -c a=b -c c=d} or as {@code a=b;c=d}. */
    public Database withSettings(String options) {
        Map<String, String> more = new HashMap<>(session);
        more.putAll(LibpqDefaults.serverSettings(options));
        return new Database(host, port, name, user, password, sslMode, rootCertificate, more);
    }

    /** Returns a copy on whose connections every transaction is read-only. */
    public Database readOnly() {
        return withSession(READ_ONLY, "on");
    }

    /** Whether the session settings make every transaction read-only. */
    public boolean isReadOnly() {
        return "on".equals(session.get(READ_ONLY));
    }

    /** The time zone of every connection: that of the session settings, or else the JVM's, which pgjdbc always sends. */
    public String timeZone() {
        String own = TimeZone.getDefault().getID();
        // PostgreSQL reads the sign of such an offset the other way round.
        return session.getOrDefault(
                TIME_ZONE, own.startsWith("GMT+") ? own.replace('+', '-') : own.replace("GMT-", "GMT+"));
    }

    /** The TLS mode to give a library, or null to leave its own. Equal and tuned settings default to libpq's. */
    public @Nullable SslMode sslMode(Settings settings) {
        return sslMode == null && settings != Settings.SHIPPED ? SslMode.PREFER : sslMode;
    }

    /** The host and port, as they stand in a URL. */
    public String address() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }

    /** The session settings as the {@code options} start-up parameter. */
    public String sessionOptions() {
        return session.entrySet().stream()
                .map(setting ->
                        "-c " + setting.getKey() + "=" + setting.getValue().replaceAll("[\\\\ ]", "\\\\$0"))
                .collect(joining(" "));
    }

    /** A URL for everything but the password, which {@link #parse} reads back. */
    public String url() {
        List<String> query = new ArrayList<>();
        if (sslMode != null) {
            query.add("sslmode=" + sslMode);
        }
        if (rootCertificate != null) {
            query.add("sslrootcert=" + encode(rootCertificate.toString()));
        }
        if (!session.isEmpty()) {
            query.add("options=" + encode(sessionOptions()));
        }
        return "postgres://" + encode(user) + "@" + address() + "/" + encode(name)
                + (query.isEmpty() ? "" : "?" + String.join("&", query));
    }

    private static String encode(String part) {
        return URLEncoder.encode(part, UTF_8).replace("+", "%20");
    }

    @Override
    public String toString() {
        return url();
    }
}
