package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Hands a workload to a JVM that pgduel starts with no link to it. */
public final class WorkloadFile {
    private static final java.io.ObjectInputFilter OWN_TYPES =
            java.io.ObjectInputFilter.Config.createFilter("dev.pgduel.**;java.base/*;!*");

    private WorkloadFile() {}

    public static Path write(Path file, WorkloadSpec workload, long seed) throws IOException {
        try (ObjectOutputStream out = new ObjectOutputStream(new BufferedOutputStream(Files.newOutputStream(file)))) {
            out.writeObject(workload);
            out.writeLong(seed);
        }
        return file;
    }

    public static Workload read(Path file) {
        try (ObjectInputStream in = new ObjectInputStream(new BufferedInputStream(Files.newInputStream(file)))) {
            in.setObjectInputFilter(OWN_TYPES);
            return ((WorkloadSpec) in.readObject()).build(in.readLong());
        } catch (IOException | ClassNotFoundException e) {
            throw new BadInputException(
                    "Cannot read the workload " + file + ". Let pgduel serve write it, from --script.", e);
        }
    }
}
