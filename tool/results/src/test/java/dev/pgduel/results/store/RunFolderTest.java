package dev.pgduel.results.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunFolderTest {
    @Test
    void aDiscardedRunLeavesItsFolderFreeToBeNamedAgain(@TempDir Path parent) throws IOException {
        RunFolder folder = RunFolder.claim(parent.resolve("run"), "rounds: 3");
        folder.raw("leg-1");
        Files.createDirectory(folder.path().resolve(FlameSlice.FOLDER));
        folder.discard();
        assertThat(parent).isEmptyDirectory();
    }
}
