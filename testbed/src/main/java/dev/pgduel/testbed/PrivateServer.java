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

/** A PostgreSQL of one's own: on loopback and a free port, with a generated password and durable settings. */
public final class PrivateServer implements AutoCloseable {
    private static final String USER = "pgduel";
    private static final Duration START_DEADLINE = Duration.ofSeconds(60);
    private static final int PORT_ATTEMPTS = 3;
    private static final int FIRST_WITH_SCRAM = 14;

    private final PostgresBinaries binaries;
    private final ScratchFolder folder;
    private final Account account;
    private final Map<String, String> settings;
    private final Password password;
    private final Thread stopAtExit = new Thread(this::stop, "pgduel-server-stop");
    private int port;
    private @Nullable Process postmaster;

    private PrivateServer(PostgresBinaries binaries, ScratchFolder folder, Map<String, String> settings) {
        this.binaries = binaries;
        this.folder = folder;
        this.account = Account.choose(binaries, folder.path());
        this.settings = new TreeMap<>(settings);
        byte[] secret = new byte[18];
        new SecureRandom().nextBytes(secret);
        this.password = new Password(HexFormat.of().formatHex(secret));
    }

    /** Starts a server from the binaries at hand, with PostgreSQL's default settings. */
    public static PrivateServer start() {
        return start(PostgresBinaries.find(null), Map.of());
    }

    /** Starts a server in the temporary folder, after clearing any that a killed run left there. */
    public static PrivateServer start(PostgresBinaries binaries, Map<String, String> settings) {
        return start(binaries, settings, Path.of(System.getProperty("java.io.tmpdir")));
    }

    /** Starts a server whose data lies in a new folder inside the given one. */
    public static PrivateServer start(PostgresBinaries binaries, Map<String, String> settings, Path within) {
        Path parent = within.toAbsolutePath();
        try {
            PrivateServer server = new PrivateServer(binaries, new ScratchFolder(parent), settings);
            Runtime.getRuntime().addShutdownHook(server.stopAtExit);
            try {
                server.create();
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

    /** Keeps the server on these CPUs. A backend may end meanwhile, so only the postmaster, which is last, must be found. */
    public void pin(List<Integer> cpus) {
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
        int release = Integer.parseInt(
                Files.readString(folder.data().resolve("PG_VERSION")).strip().split("\\.", 2)[0]);
        Files.writeString(
                folder.data().resolve("pg_hba.conf"),
                "host all all 127.0.0.1/32 " + (release < FIRST_WITH_SCRAM ? "md5" : "scram-sha-256") + "\n");
    }

    /** Another program may take the free port before the server does, so a failed start is tried again. */
    private void listen() throws IOException {
        for (int attempt = 0; attempt < PORT_ATTEMPTS; attempt++) {
            port = Programs.freePort();
            ProcessBuilder command = program("postgres", "-p", Integer.toString(port), "-h", "127.0.0.1", "-k", "");
            settings.forEach((name, value) -> command.command().addAll(List.of("-c", name + "=" + value)));
            postmaster = command.redirectErrorStream(true)
                    .redirectOutput(log().toFile())
                    .start();
            if (becomesReady(postmaster)) {
                return;
            }
            Programs.kill(postmaster.toHandle());
        }
        throw new TestbedException("The private PostgreSQL did not start. Its log ends:\n" + Programs.tail(log()));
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
        List<String> words = new ArrayList<>(List.of(binaries.program(name).toString()));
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
        try {
            Runtime.getRuntime().removeShutdownHook(stopAtExit);
        } catch (IllegalStateException e) {
            // The JVM is ending, and the hook finds nothing left to stop.
        }
        return this;
    }
}
