package dev.pgduel.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CoreSplitTest {
    @TempDir
    Path root;

    private void write(String file, String text) throws IOException {
        Files.createDirectories(root.resolve(file).getParent());
        Files.writeString(root.resolve(file), text + "\n");
    }

    private void machine(String allowed, String... siblings) throws IOException {
        write("proc/self/status", "Name:\tjava\nCpus_allowed:\tff\nCpus_allowed_list:\t" + allowed);
        write("sys/fs/cgroup/cpu.max", "max 100000");
        for (int cpu = 0; cpu < siblings.length; cpu++) {
            write("sys/devices/system/cpu/cpu" + cpu + "/topology/thread_siblings_list", siblings[cpu]);
        }
    }

    @Test
    void theHyperthreadsOfACoreStayTogether() throws IOException {
        machine("0-5", "0,3", "1,4", "2,5", "0,3", "1,4", "2,5");

        assertThat(CoreSplit.read(root, 6)).isEqualTo(new CoreSplit(List.of(0, 3), List.of(1, 2, 4, 5)));
    }

    @Test
    void onlyTheAllowedCpusAreSplit() throws IOException {
        machine("1,3-4", "0-1", "0-1", "2-3", "2-3", "4-5", "4-5");

        assertThat(CoreSplit.read(root, 3)).isEqualTo(new CoreSplit(List.of(1), List.of(3, 4)));
    }

    @Test
    void oneCoreOrAQuotaCannotBeSplit() throws IOException {
        machine("0-1", "0-1", "0-1");
        assertThatThrownBy(() -> CoreSplit.read(root, 2)).hasMessageContaining("one core");

        machine("0-1", "0", "1");
        assertThatThrownBy(() -> CoreSplit.read(root, 1)).hasMessageContaining("quota");

        write("sys/fs/cgroup/cpu.max", "150000 100000");
        assertThatThrownBy(() -> CoreSplit.read(root, 2)).hasMessageContaining("quota");
    }
}
