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

/** Fills in what a connection string leaves out, from the variables and files that libpq reads. */
final class LibpqDefaults {
    private static final Map<String, String> VARIABLES = Map.of(
            "host",
            "PGHOST",
            "port",
            "PGPORT",
            "dbname",
            "PGDATABASE",
            "user",
            "PGUSER",
            "password",
            "PGPASSWORD",
            "passfile",
            "PGPASSFILE",
            "sslmode",
            "PGSSLMODE",
            "sslrootcert",
            "PGSSLROOTCERT",
            "options",
            "PGOPTIONS");
    private static final Pattern OPTION =
            Pattern.compile("\\G\\s*(?:-c\\s*|--)([\\w.-]+)=((?:[^\\s\\\\]++|\\\\.)*+)\\s*");
    private static final String FIELD = "((?:[^:\\\\]++|\\\\.)*+)";
    private static final Pattern PASSFILE_LINE = Pattern.compile((FIELD + ":").repeat(4) + FIELD + ".*");

    private LibpqDefaults() {}

    static Database complete(Map<String, String> given, Map<String, String> environment) {
        Map<String, String> all = new HashMap<>(given);
        VARIABLES.forEach((keyword, variable) -> all.computeIfAbsent(keyword, absent -> environment.get(variable)));
        all.values().removeIf(String::isEmpty);
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));

        String host = host(all.getOrDefault("host", "localhost"));
        int port = port(all.getOrDefault("port", "5432"));
        String user = all.getOrDefault("user", System.getProperty("user.name"));
        String name = all.getOrDefault("dbname", user);
        String password = all.get("password");
        if (password == null) {
            Path file =
                    Path.of(all.getOrDefault("passfile", home.resolve(".pgpass").toString()));
            password = fromPassfile(file, List.of(host, Integer.toString(port), name, user));
        }

        SslMode mode = all.containsKey("sslmode") ? SslMode.parse(all.get("sslmode")) : null;
        Path root = Path.of(all.getOrDefault(
                "sslrootcert", home.resolve(".postgresql/root.crt").toString()));
        if (mode == SslMode.REQUIRE && (all.containsKey("sslrootcert") || Files.exists(root))) {
            mode = SslMode.VERIFY_CA; // As in libpq: with a root certificate at hand, "require" checks against it.
        }
        boolean verifies = mode == SslMode.VERIFY_CA || mode == SslMode.VERIFY_FULL;
        return new Database(host, port, name, user, new Password(password), mode, verifies ? root : null, session(all));
    }

    private static String host(String host) {
        if (host.contains(",")) {
            throw ConnectionString.severalHosts();
        }
        if (!host.matches("[\\p{L}\\d._:%-]+")) {
            throw new BadInputException("The database host is not a name or an address. Not every driver can use a"
                    + " Unix socket: give a TCP host, such as localhost.");
        }
        return host;
    }

    private static int port(String text) {
        int port = text.matches("\\d{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > 65_535) {
            throw new BadInputException("The database port must be a number from 1 to 65535.");
        }
        return port;
    }

    private static Map<String, String> session(Map<String, String> all) {
        Map<String, String> session = new HashMap<>();
        String options = all.getOrDefault("options", "");
        Matcher option = OPTION.matcher(options);
        int end = 0;
        while (option.find()) {
            session.put(option.group(1).replace('-', '_'), unescape(option.group(2)));
            end = option.end();
        }
        if (end < options.length()) {
            throw new BadInputException("Write the connection's options as: -c name=value -c name=value");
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
