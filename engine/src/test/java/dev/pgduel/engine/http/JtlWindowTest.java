package dev.pgduel.engine.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.analysis.summary.HttpWarnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class JtlWindowTest {
    @Test
    void countsOnlyWhatEndedInsideTheWindowAndErrorsByCause(@TempDir Path folder) throws IOException {
        Path jtl = Files.writeString(folder.resolve("turn.jtl"), """
                timeStamp,elapsed,label,responseCode,responseMessage,success
                1000,5,echo,200,OK,true
                1290,20,echo,200,OK,true
                2200,4,echo,200,OK,true
                2299,4,echo,200,OK,true
                1500,4,echo,503,Unavailable,false
                1500,1,echo,Non HTTP response code: BindException,Non HTTP response message: Cannot assign requested address,false
                """);
        JtlWindow window = JtlWindow.read(jtl, "a", Duration.ofMillis(300), Duration.ofSeconds(1));
        assertThat(window.latencyMicros().getTotalCount()).isEqualTo(2);
        assertThat(window.discarded()).isEqualTo(2);
        assertThat(window.errors()).isEqualTo(Map.of("HTTP 503", 1L, HttpWarnings.NO_PORTS, 1L));
    }
}
