package dev.pgduel.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Fills in what a connection string leaves out, from the variables and files that libpq reads. */
final class LibpqDefaults {
    private static final Map<String, String> VARIABLES = Map.ofEntries(
            Map.entry("host", "PGHOST"),
            Map.entry("hostaddr", "PGHOSTADDR"),
            Map.entry("port", "PGPORT"),
            Map.entry("dbname", "PGDATABASE"),
            Map.entry("user", "PGUSER"),
            Map.entry("password", "PGPASSWORD"),
            Map.entry("passfile", "PGPASSFILE"),
            Map.entry("sslmode", "PGSSLMODE"),
            Map.entry("sslrootcert", "PGSSLROOTCERT"),
            Map.entry("options", "PGOPTIONS"),
            Map.entry("timezone", "PGTZ"),
            Map.entry("sslcert", "PGSSLCERT"),
            Map.entry("sslkey", "PGSSLKEY"),
            Map.entry("sslcertmode", "PGSSLCERTMODE"),
            Map.entry("sslcrl", "PGSSLCRL"),
            Map.entry("sslcrldir", "PGSSLCRLDIR"),
            Map.entry("sslnegotiation", "PGSSLNEGOTIATION"),
            Map.entry("ssl_max_protocol_version", "PGSSLMAXPROTOCOLVERSION"),
            Map.entry("requirepeer", "PGREQUIREPEER"),
            Map.entry("requiressl", "PGREQUIRESSL"),
            Map.entry("channel_binding", "PGCHANNELBINDING"),
            Map.entry("gssencmode", "PGGSSENCMODE"),
            Map.entry("require_auth", "PGREQUIREAUTH"),
            Map.entry("ssl_min_protocol_version", "PGSSLMINPROTOCOLVERSION"));

    /** Where systems keep the roots that they trust, as one file that every driver can read. */
    private static final List<String> SYSTEM_ROOTS = List.of(
            "/etc/ssl/certs/ca-certificates.crt",
            "/etc/pki/tls/certs/ca-bundle.crt",
            "/etc/ssl/ca-bundle.pem",
            "/etc/ssl/cert.pem");

    /** One server setting, as libpq writes it or as r2dbc does. */
    private static final Pattern OPTION = Pattern.compile(
            "\\G\\s*(?:(?:-c\\s*|--)([\\w.-]+)=((?:[^\\s\\\\]++|\\\\.)*+)|(\\w[\\w.]*)=([^;]*+);?)\\s*");

    private static final String FIELD = "((?:[^:\\\\]++|\\\\.)*+)";
    private static final Pattern PASSFILE_LINE = Pattern.compile((FIELD + ":").repeat(4) + FIELD + ".*");

    private LibpqDefaults() {}

    /** Gives a database for each host. */
    static List<Database> complete(UrlSettings given, Map<String, String> environment) {
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        Map<String, String> all = new HashMap<>(given.keywords());
        all.remove("sslmode", "");
        String service = all.getOrDefault("service", environment.getOrDefault("PGSERVICE", ""));
        if (!service.isEmpty()) {
            ServiceFile.read(service, home, environment).keywords().forEach(all::putIfAbsent);
        }
        // To pgjdbc and R2DBC, asking for TLS with no mode means checking the certificate and the name.

        if (Boolean.parseBoolean(all.get("ssl"))) {
            all.putIfAbsent("sslmode", isUnchecked(all) ? "require" : "verify-full");
            if (!given.isJdbc()) {
                all.put(UrlSettings.NEEDS_TLS, "ssl");
            }
        }
        fromVariables(given, environment).keywords().forEach(all::putIfAbsent);
        all.values().removeIf(String::isEmpty);
        if (all.containsKey("hostaddr")
                && !all.getOrDefault("host", all.get("hostaddr")).equals(all.get("hostaddr"))) {
            throw new BadInputException(
                    "Not every driver can reach one address under another name. Give host or hostaddr, and not both.");
        }

        String[] hosts = all.getOrDefault("host", all.getOrDefault("hostaddr", "localhost"))
                .split(",", -1);
        String[] ports = all.getOrDefault("port", "").split(",", -1);
        if (ports.length != 1 && ports.length != hosts.length) {
            throw new BadInputException("The database has " + hosts.length + " hosts and " + ports.length
                    + " ports. Give one port, or one for each host.");
        }
        return IntStream.range(0, hosts.length)
                .mapToObj(i -> database(
                        given, all, environment, home, host(hosts[i].strip()), port(ports[i % ports.length].strip())))
                .toList();
    }

    private static Database database(
            UrlSettings given,
            Map<String, String> all,
            Map<String, String> environment,
            Path home,
            String host,
            int port) {
        String user = all.getOrDefault("user", System.getProperty("user.name"));
        String name = all.getOrDefault("dbname", user);
        String password = all.get("password");
        if (password == null) {
            Path file =
                    Path.of(all.getOrDefault("passfile", home.resolve(".pgpass").toString()));
            password = fromPassfile(file, List.of(host, Integer.toString(port), name, user));
        }

        SslMode mode = mode(all);
        String factory = all.getOrDefault("sslfactory", "LibPQFactory");
        if (!factory.matches("(.*\\.)?(LibPQ|NonValidating|DefaultJavaSSL)Factory")) {
            throw new BadInputException(
                    "Only pgjdbc could use that sslfactory, and pgduel drops no demand for security. Remove it, and name the certificate with sslrootcert.");
        }
        boolean system = "system".equals(all.get("sslrootcert"));
        if (system && mode != null && mode != SslMode.VERIFY_FULL) {
            throw new BadInputException(
                    "With sslrootcert=system, libpq allows only sslmode=verify-full. Give that, or leave sslmode out.");
        }
        mode = system ? SslMode.VERIFY_FULL : mode;
        boolean javaRoots = factory.endsWith("DefaultJavaSSLFactory");
        if (javaRoots && mode != SslMode.DISABLE && mode != SslMode.VERIFY_FULL) {
            mode = SslMode.VERIFY_CA;
        } // That factory checks the certificate in every mode.
        Path root = system || javaRoots
                ? systemRoots(environment)
                : Path.of(all.getOrDefault(
                        "sslrootcert", home.resolve(".postgresql/root.crt").toString()));
        if (mode == SslMode.REQUIRE && (all.containsKey("sslrootcert") || (Files.exists(root) && !isUnchecked(all)))) {
            mode = SslMode.VERIFY_CA; // As in libpq: with a root certificate at hand, "require" checks against it.
        }
        boolean verifies = mode == SslMode.VERIFY_CA || mode == SslMode.VERIFY_FULL;
        Path revoked = home.resolve(".postgresql/root.crl");
        if (verifies && !given.isJdbc() && Files.exists(revoked)) {
            throw new BadInputException(
                    "libpq would check the certificate against " + revoked
                            + ", which not every driver can, and pgduel drops no demand for security. Move that file away for the run.");
        }
        return new Database(host, port, name, user, new Password(password), mode, verifies ? root : null, session(all));
    }

    private static boolean isUnchecked(Map<String, String> all) {
        return all.getOrDefault("sslfactory", "").endsWith(".NonValidatingFactory");
    }

    /** A mode that permits plain text is refused beside a setting that demands TLS. */
    private static @Nullable SslMode mode(Map<String, String> all) {
        String demand = all.get(UrlSettings.NEEDS_TLS);
        if (!all.containsKey("sslmode")) {
            return demand == null ? null : SslMode.REQUIRE;
        }
        SslMode mode = SslMode.parse(all.get("sslmode"));
        if (demand != null && mode.compareTo(SslMode.REQUIRE) < 0) {
            throw new BadInputException("The setting " + demand + " demands TLS, while sslmode=" + mode
                    + " permits plain text. Keep one of them, in --db and in libpq's variables.");
        }
        return mode;
    }

    /** A variable counts only where the string does not set the same thing. */
    private static UrlSettings fromVariables(UrlSettings given, Map<String, String> environment) {
        UrlSettings found = new UrlSettings(null);
        VARIABLES.forEach((keyword, variable) -> {
            String value = environment.getOrDefault(variable, "");
            if (!value.isEmpty()
                    && !given.unused().contains(keyword)
                    && !(keyword.equals("hostaddr") && given.keywords().containsKey("host"))) {
                found.put(keyword, value);
            }
        });
        return found;
    }

    private static Path systemRoots(Map<String, String> environment) {
        return Stream.concat(Stream.ofNullable(environment.get("SSL_CERT_FILE")), SYSTEM_ROOTS.stream())
                .map(Path::of)
                .filter(Files::isRegularFile)
                .findFirst()
                .orElseThrow(
                        () -> new BadInputException(
                                "The system's root certificates were not found. Name their file with SSL_CERT_FILE or sslrootcert."));
    }

    private static String host(String host) {

        if (!host.matches("[\\p{L}\\d._:%-]+")) {
            throw new BadInputException("The database host is not a name or an address. Not every driver can use a"
                    + " Unix socket: give a TCP host, such as localhost.");
        }
        return host;
    }

    private static int port(String text) {
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : text.isEmpty() ? 5432 : 0;
        if (port < 1 || port > 65_535) {
            throw new BadInputException("The database port must be a number from 1 to 65535.");
        }
        return port;
    }

    static Map<String, String> serverSettings(String options) {
        Map<String, String> settings = new HashMap<>();
        Matcher option = OPTION.matcher(options);
        int end = 0;
        while (option.find()) {
            boolean libpq = option.group(1) != null;
            String name = option.group(libpq ? 1 : 3).replace('-', '_');
            settings.put(
                    name.equalsIgnoreCase(Database.TIME_ZONE) ? Database.TIME_ZONE : name,
                    libpq ? unescape(option.group(2)) : option.group(4));
            end = option.end();
        }
        if (end < options.length()) {
            throw new BadInputException(
                    "Write the connection's options as -c name=value -c name=value, or as name=value;name=value.");
        }
        return settings;
    }

    private static Map<String, String> session(Map<String, String> all) {
        Map<String, String> session = serverSettings(all.getOrDefault("options", ""));
        if (all.containsKey("timezone")) {
            session.putIfAbsent(Database.TIME_ZONE, all.get("timezone"));
        }
        if (all.containsKey("currentschema")) {
            session.put("search_path", all.get("currentschema"));
        }
        return session;
    }

    private static String fromPassfile(Path file, List<String> login) {
        if (!Files.isRegularFile(file)) {
            return "";
        }
        try {
            // libpq ignores a file that others can read. A refused login says so.
            if (!PosixFilePermissions.toString(Files.getPosixFilePermissions(file))
                    .endsWith("------")) {
                return "";
            }
            for (String line :
                    new String(Files.readAllBytes(file), UTF_8).lines().toList()) {
                Matcher fields = PASSFILE_LINE.matcher(line);
                if (fields.matches()
                        && IntStream.range(0, 4)
                                .allMatch(i -> fields.group(i + 1).equals("*")
                                        || unescape(fields.group(i + 1)).equals(login.get(i)))) {
                    return unescape(fields.group(5));
                }
            }
            return "";
        } catch (IOException e) {
            throw new BadInputException("Cannot read the password file " + file + ". Fix it, or set PGPASSWORD.", e);
        }
    }

    private static String unescape(String text) {
        return text.replaceAll("\\\\(.)", "$1");
    }
}
