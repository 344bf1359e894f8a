package dev.pgduel.testbed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchFolderTest {
    @Test
    void onlyItsOwnerCanEnterItAndAServersLogStaysClosedWhenOthersMayPass(@TempDir Path parent) throws IOException {
        try (ScratchFolder folder = new ScratchFolder(parent)) {
            assertThat(mode(folder.path())).isEqualTo("rwx------");

            folder.letOthersPass();

            assertThat(mode(folder.log().getParent())).isEqualTo("rwx------");
        }
    }

    private static String mode(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }
}
