package dev.pgduel.runner.service;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CpuSharesTest {
    @Test
    void aSampleCountsForItsInnermostLayerAndTheCompilerForNone() {
        String request = "java/lang/Thread.run;org/apache/catalina/Valve.invoke";
        String own = request + ";com/example/shop/Routes.product";
        assertThat(CpuShares.of(
                        List.of(
                                request + ";tools/jackson/Writer.write 20",
                                own + ";java/lang/System.nanoTime 5",
                                own + ";org/hibernate/Loader.load;java/util/HashMap.get 30",
                                own + ";org/hibernate/Loader.load;com/zaxxer/hikari/pool/HikariPool.getConnection 10",
                                own
                                        + ";org/hibernate/Loader.load;com/zaxxer/hikari/pool/Proxy.execute;org/postgresql/core/PGStream.flush;sun/nio/ch/Net.write;__write 25",
                                "thread_native_entry;G1ParScanThreadState::trim queue 10",
                                "thread_native_entry;CompileBroker::compiler_thread_loop;PhaseChaitin::Split 900"),
                        List.of("com.example.shop.")))
                .containsExactly(
                        Map.entry("driver", 0.25),
                        Map.entry("pool", 0.1),
                        Map.entry("orm", 0.3),
                        Map.entry("web", 0.2),
                        Map.entry("rest", 0.15));
    }
}
