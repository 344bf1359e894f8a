package dev.pgduel.testbed;

import com.sun.security.auth.module.UnixSystem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who the server's programs run as. PostgreSQL refuses to run as root.
 *
 * @param prefix the command that changes the user, if any
 * @param owner who must own the data folder, or null for the current user
 */
record Account(List<String> prefix, @Nullable String owner) {
    private static final List<Account> FOR_ROOT = List.of(
            new Account(List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"), "65534"),
            new Account(List.of("unshare", "--user"), null),
            new Account(List.of("sudo", "-n", "-u", "nobody"), "nobody"));

    static boolean isRoot() {
        return new UnixSystem().getUid() == 0;
    }

    /** The first account that can run the binaries and enter the folder. */
    static Account choose(PostgresBinaries binaries, Path folder) {
        if (!isRoot()) {
            return new Account(List.of(), null);
        }
        return FOR_ROOT.stream()
                .filter(account -> Programs.run(account.command(List.of(
                                        "test",
                                        "-x",
                                        binaries.program("postgres").toString(),
                                        "-a",
                                        "-x",
                                        folder.toString())))
                                .status()
                        == 0)
                .findFirst()
                .orElseThrow(() -> new TestbedException(
                        "PostgreSQL does not run as root, and none of setpriv, unshare" + " and sudo could run "
                                + binaries.folder() + " as another user. Run as a plain user, or give --db."));
    }

    List<String> command(List<String> words) {
        return Stream.concat(prefix.stream(), words.stream()).toList();
    }

    /** Makes a file this account's own, and no one else's. */
    void take(Path file) throws IOException {
        Files.setPosixFilePermissions(
                file, PosixFilePermissions.fromString(Files.isDirectory(file) ? "rwx------" : "rw-------"));
        if (owner != null) {
            Files.setOwner(
                    file, file.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName(owner));
        }
    }
}
