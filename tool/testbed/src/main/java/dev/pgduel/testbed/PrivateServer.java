package dev.pgduel.testbed;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Password;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PasswordUtil;

/**
 * A PostgreSQL of one's own: on loopback and a free port, with a generated password and durable settings.
 *
 * <p>It connects to no other server, since a dump may hold foreign tables, dblink calls and subscriptions that name real ones.
 * All of those connect through libpq, which looks up the connection service that {@code PGSERVICE} names before it opens a
 * socket, and gives up if there is none. The server sees no service file, so a connection string that names another service fails
 * too. Code that does not use libpq, such as a program that {@code COPY} starts, is not stopped.
 */
public final class PrivateServer implements AutoCloseable {
    /** The SQLSTATE with which it refuses to connect to another server. */
    public static final String CANNOT_CONNECT = "08001";

    /** What to do about SQL that needs another server. */
    public static final String CONNECTS_NOWHERE =
            "The private server connects to no other server. In --setup, put a plain table in place of a foreign one, and leave out calls of dblink.";

    private static final String USER = "pgduel";
    private static final Duration START_DEADLINE = Duration.ofSeconds(60);
    private static final String LOCALE = usualLocale();
    private static final int PORT_ATTEMPTS = 3;
    private static final int FIRST_WITH_SCRAM = 14;
    private static final int FIRST_WITH_STANDBY_SIGNAL = 12;

    /** These variables go on the command line, because sudo would drop them from the environment. The server's errors show the name. */
    private static final List<String> FENCE = List.of(
            "env",
            "PGSERVICE=pgduel-connects-to-no-other-server",
            "PGSERVICEFILE=/dev/null",
            "PGSYSCONFDIR=" + Programs.NOWHERE);

    private final PostgresBinaries binaries;
    private final ScratchFolder folder;
    private final Account account;
    private final Map<String, String> settings;
    private final Password password;
    private final Thread stopAtExit = new Thread(this::stop, "pgduel-server-stop");
    private int port;
    private @Nullable Process postmaster;

    private boolean stopped;
    private boolean isStandby;
    private boolean isFenced = true;

    private PrivateServer(
            PostgresBinaries binaries, ScratchFolder folder, Map<String, String> settings, Password password) {
        this.binaries = binaries;
        this.folder = folder;
        this.account = Account.choose(binaries, folder.path());
        this.settings = new TreeMap<>(settings);
        this.password = password;
    }

    /** Starts a server from the binaries at hand, with PostgreSQL's default settings. */
    public static PrivateServer start() {
        return start(PostgresBinaries.find(null), Map.of());
    }

    /** Starts a server that can connect to others. It is for tests, where it stands in for a user's own server. */
    public static PrivateServer startUnfenced(Map<String, String> settings) {
        return start(
                PostgresBinaries.find(null),
                settings,
                Path.of(System.getProperty("java.io.tmpdir")),
                newPassword(),
                server -> {
                    server.isFenced = false;
                    server.create();
                });
    }

    /** Starts a server in the temporary folder, after clearing any that a killed run left there. */
    public static PrivateServer start(PostgresBinaries binaries, Map<String, String> settings) {
        return start(binaries, settings, Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Starts a server whose data lies in a new folder inside the given one. */
    public static PrivateServer start(PostgresBinaries binaries, Map<String, String> settings, Path within) {
        return start(binaries, settings, within.toAbsolutePath(), newPassword(), PrivateServer::create);
    }

    /** Most databases sort and fold case by a language's rules, which C does not. The server's messages stay in English. */
    private static String usualLocale() {
        List<String> installed =
                Programs.run(List.of("locale", "-a")).output().lines().toList();
        return Stream.of("en_US", "en_\\w+", "[a-z]{2}_\\w+", "C")
                .flatMap(name -> installed.stream().filter(each -> each.matches(name + "\\.(?i)utf-?8")))
                .findFirst()
                .orElse("C");
    }

    private static Password newPassword() {
        byte[] secret = new byte[18];
        new SecureRandom().nextBytes(secret);
        return new Password(HexFormat.of().formatHex(secret));
    }

    private interface Filler {
        void fill(PrivateServer server) throws IOException;
    }

    private static PrivateServer start(
            PostgresBinaries binaries, Map<String, String> settings, Path parent, Password password, Filler data) {
        try {
            ScratchFolder folder = new ScratchFolder(parent);
            if (Account.isRoot()) {
                folder.letOthersPass();
            }
            PrivateServer server = new PrivateServer(binaries, folder, settings, password);
            Runtime.getRuntime().addShutdownHook(server.stopAtExit);
            try {
                data.fill(server);
                server.listen();
                return server;
            } catch (IOException | RuntimeException e) {
                server.close();
                throw e;
            }
        } catch (IOException e) {
            throw new TestbedException(
                    "Cannot make a private server in " + parent + " (" + e + "). Free that folder, or give --db.", e);
        }
    }

    public Database database() {
        return new Database("127.0.0.1", port, "postgres", USER, password, null, null, Map.of());
    }

    public PostgresBinaries binaries() {
        return binaries;
    }

    /** The postmaster, whose descendants are the backends. */
    public ProcessHandle process() {
        return requireNonNull(postmaster).toHandle();
    }

    /**
     * Keeps the server on these CPUs. A backend that is forked during the first pass inherits the postmaster's old CPUs, so a
     * second pass moves it.
     */
    public void pin(List<Integer> cpus) {
        pinKnownProcesses(cpus);
        pinKnownProcesses(cpus);
    }

    /** A backend may end meanwhile, so only the postmaster, which is last, must be found. */
    private void pinKnownProcesses(List<Integer> cpus) {
        List<String> words = new ArrayList<>(List.of(
                "sh", "-c", "for pid; do taskset --cpu-list --pid \"$0\" \"$pid\"; done", CoreSplit.listed(cpus)));
        Stream.concat(process().descendants(), Stream.of(process()))
                .filter(each -> !Programs.commandLine(each).startsWith("sudo "))
                .forEach(each -> words.add(Long.toString(each.pid())));
        Programs.run(account.command(words))
                .orThrow("Cannot keep the private server on its cores. Give --cores shared.");
    }

    /**
     * Has SCRAM hash the password once and not 4,096 times, which costs a cold JVM seconds and protects only a password
     * that could be guessed. Older drivers refuse that.
     */
    public void shortenLogins() {
        String verifier =
                PasswordUtil.encodeScramSha256(password.reveal().toCharArray(), 1, new SecureRandom().generateSeed(16));
        try (ServerSession session = ServerSession.open(database())) {
            session.execute("alter role " + USER + " password '" + verifier + "'");
        }
    }

    /** Stops the server and keeps its data. A crash gives its clients no word, and leaves the WAL to be replayed. */
    public void shutDown(boolean crash) {
        Programs.run(program("pg_ctl", "stop", "-m", crash ? "immediate" : "fast"), "", START_DEADLINE)
                .orThrow("Cannot stop the private server.");
        Programs.awaitExit(process(), START_DEADLINE);
    }

    /** Starts the server again on its port, with these settings over those that it had. */
    public void startAgain(Map<String, String> more) throws IOException {
        settings.putAll(more);
        if (!launch()) {
            throw notStarted();
        }
    }

    /** Starts a standby from a copy of the data. From then on, a commit here waits until the standby has it too. */
    public PrivateServer startStandby() throws IOException {
        shutDown(false);
        PrivateServer standby = start(
                binaries, settings, requireNonNull(folder.path().getParent()), password, copy -> copy.follow(this));
        try {
            startAgain(Map.of("synchronous_standby_names", "*"));
            return standby;
        } catch (IOException | RuntimeException e) {
            standby.close();
            throw e;
        }
    }

    private void follow(PrivateServer primary) throws IOException {
        account.take(Files.createDirectory(data()));
        Programs.run(account.command(List.of("cp", "-pR", primary.data() + "/.", data().toString())))
                .orThrow("Cannot copy the private server's data for a standby.");
        String upstream = "host=127.0.0.1 port=" + primary.port + " user=" + USER;
        if (release() < FIRST_WITH_STANDBY_SIGNAL) {
            account.take(Files.writeString(
                    data().resolve("recovery.conf"), "standby_mode = on\nprimary_conninfo = '" + upstream + "'\n"));
        } else {
            account.take(Files.createFile(data().resolve("standby.signal")));
            settings.put("primary_conninfo", upstream);
        }
        // The primary is still stopped, so the standby's first attempt to reach it fails.
        settings.put("wal_retrieve_retry_interval", "100ms");
        isStandby = true;
        isFenced = false;
    }

    /** Makes a standby the primary, and waits until it takes writes. */
    public void promote() {
        Programs.run(program("pg_ctl", "promote", "-w"), "", START_DEADLINE).orThrow("Cannot promote the standby.");
    }

    private int release() throws IOException {
        return Integer.parseInt(
                Files.readString(data().resolve("PG_VERSION")).strip().split("\\.", 2)[0]);
    }

    public Path data() {
        return folder.data();
    }

    public Path log() {
        return folder.log();
    }

    private void create() throws IOException {
        account.take(Files.createDirectory(folder.data()));
        // No login works until the password is set, and that reaches the server through a pipe, never a file.
        Programs.run(
                        program(
                                "initdb",
                                "--username",
                                USER,
                                "--auth=reject",
                                "--encoding=UTF8",
                                "--locale=C",
                                "--lc-collate=" + LOCALE,
                                "--lc-ctype=" + LOCALE,
                                "--no-sync"),
                        "",
                        START_DEADLINE)
                .orThrow("initdb from " + binaries.folder()
                        + " failed. Give --pg-bin another PostgreSQL, or give --db.");
        Programs.run(
                        program(
                                "postgres",
                                "--single",
                                "-c",
                                "log_min_error_statement=panic",
                                "-c",
                                "exit_on_error=on"),
                        "alter role " + USER + " password '" + password.reveal() + "'\n",
                        START_DEADLINE)
                .orThrow("Cannot set the private server's password. It needs PostgreSQL 10 or later.");
        // Each release keeps its own default for passwords, which the drivers of its time can log in with.

        Files.writeString(
                folder.data().resolve("pg_hba.conf"),
                "host all,replication all 127.0.0.1/32 " + (release() < FIRST_WITH_SCRAM ? "md5" : "scram-sha-256")
                        + "\n");
    }

    /** Another program may take the free port before the server does, so a failed start is tried again. */
    private void listen() throws IOException {
        for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
            port = Ports.free();
            if (launch()) {
                return;
            }
        }
        throw notStarted();
    }

    /** Ctrl-C may have stopped the server for good meanwhile, and it must not come back then. */
    private boolean launch() throws IOException {
        ProcessBuilder command = program("postgres", "-p", Integer.toString(port), "-h", "127.0.0.1", "-k", "");
        settings.forEach((name, value) -> command.command().addAll(List.of("-c", name + "=" + value)));
        if (isStandby) {
            command.environment().put("PGPASSWORD", password.reveal());
        }
        Process started;
        synchronized (this) {
            if (stopped) {
                return false;
            }
            started = command.redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.appendTo(log().toFile()))
                    .start();
            postmaster = started;
        }
        if (becomesReady(started)) {
            return true;
        }
        Programs.kill(started.toHandle());
        return false;
    }

    private TestbedException notStarted() {
        return new TestbedException("The private PostgreSQL did not start. Its log ends:\n" + Programs.tail(log()));
    }

    private boolean becomesReady(Process process) {
        long deadline = System.nanoTime() + START_DEADLINE.toNanos();
        while (process.isAlive() && System.nanoTime() < deadline) {
            try {
                ServerSession.open(database()).close();
                return true;
            } catch (DatabaseException e) {
                Programs.awaitExit(process.toHandle(), Duration.ofMillis(50));
            }
        }
        return false;
    }

    private ProcessBuilder program(String name, String... arguments) {
        List<String> words = new ArrayList<>(isFenced ? FENCE : List.of());
        words.add(binaries.program(name).toString());
        words.addAll(List.of(arguments));
        words.addAll(List.of("-D", folder.data().toString()));
        if (words.contains("--single")) {
            words.add("postgres");
        }
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(account.command(words)))
                .directory(folder.path().toFile());
        builder.environment().keySet().removeIf(variable -> variable.startsWith("PG"));
        builder.environment().put("LC_ALL", "C");
        return builder;
    }

    private synchronized void stop() {
        stopped = true;
        folder.close();
        if (postmaster != null) {
            Programs.kill(postmaster.toHandle());
        }
    }

    /** Stops the server and deletes its data. */
    @Override
    public void close() {
        stop();
        withoutExitHook();
    }

    /** Leaves stopping to the caller alone, who must do it even when the JVM is ending. */
    public PrivateServer withoutExitHook() {
        Programs.cancelAtExit(stopAtExit);
        return this;
    }
}
