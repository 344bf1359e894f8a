package dev.pgduel.harness.link;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.Properties;

/** The file in which an echo server tells the pgduel that started it how it has fared. Only the server writes it. */
public record StatusFile(Path path) {
    /** The environment variable that names the file. */
    public static final String VARIABLE = "PGDUEL_STATUS_FILE";

    /** What a server can tell. */
    public enum Field {
        /** The port that it listens on, once it does. */
        PORT,
        /** Why it would not start. */
        REFUSAL,
        /** The writing calls that it had committed when it ended. */
        WRITING_CALLS
    }

    /** Sets a field in the file that this process was given. A server that was started by hand has none. */
    public static synchronized void tell(Field field, String value) {
        String given = System.getenv(VARIABLE);
        if (given == null) {
            return;
        }
        Path draft = Path.of(given + ".new");
        try {
            Properties fields = new StatusFile(Path.of(given)).read();
            fields.setProperty(field.name(), value);
            try (OutputStream out = Files.newOutputStream(draft)) {
                fields.store(out, null);
            }
            Files.move(draft, Path.of(given), StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            // The file goes when pgduel ends, and then nobody is left to tell.
        }
    }

    public Optional<String> get(Field field) throws IOException {
        return Optional.ofNullable(read().getProperty(field.name()));
    }

    private Properties read() throws IOException {
        Properties fields = new Properties();
        if (Files.exists(path)) {
            try (InputStream in = Files.newInputStream(path)) {
                fields.load(in);
            }
        }
        return fields;
    }
}
