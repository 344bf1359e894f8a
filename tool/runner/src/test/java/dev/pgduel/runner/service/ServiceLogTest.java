package dev.pgduel.runner.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServiceLogTest {
    @Test
    void aColouredLogIsShownAsPlainText(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(
                folder.resolve("log"),
                "\u001b[1;31mERROR\u001b[0;39m No table for hunter2\n\u001b[2m\tat Shop.main(Shop.java:1)\u001b[m\n");

        assertThat(new ServiceLog(file, List.of("hunter2")).end()).containsExactly("ERROR No table for ****");
    }
}
