package dev.pgduel.testbed.probe;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MachineTotalsTest {
    private static MachineTotals page(int second) {
        return MachineTotals.parse(String.format(Locale.ROOT, """
   # HELP node_cpu_seconds_total Seconds
   node_cpu_seconds_total{cpu="0",mode="user"} %1$d
   node_cpu_seconds_total{cpu="1",mode="idle"} %2$.2f
   node_cpu_seconds_total{cpu="1",mode="iowait"} %2$.2f
   node_disk_written_bytes_total{device="sda"} 9e+09
   node_disk_written_bytes_total{device="sdb"} %1$d000
   node_disk_writes_completed_total{device="sdb"} %1$d00
   node_disk_write_time_seconds_total{device="sdb"} %2$.2f
   node_filesystem_avail_bytes{device="/dev/sda",mountpoint="/"} 5
   node_filesystem_avail_bytes{device="/dev/sdb",mountpoint="/data"} 7e+02
   node_hwmon_temp_celsius{chip="nvme",sensor="temp1"} 41.5
   """, second, second / 2.0), second * 1_000_000_000L);
    }

    @Test
    void twoPagesGiveTheUseBetweenThemOnTheBusiestDisk() {
        assertThat(page(3).since(page(1)))
                .isEqualTo(
                        new MachineProbe.Use(1, 0.25, 0, Double.NaN, 5, Double.NaN, 1_000, Map.of("nvme/temp1", 41.5)));
        assertThat(page(1).lacking()).containsExactly("dirty pages");
    }

    @Test
    void aFolderLiesOnTheDeepestMountAboveIt() {
        assertThat(page(1).fileSystemOf("/data/pg").orElseThrow().freeBytes()).isEqualTo(700);
        assertThat(page(1).fileSystemOf("/database").orElseThrow().freeBytes()).isEqualTo(5);
    }

    @Test
    void aPageOfSomethingElseGivesNoFigure() {
        assertThat(MachineTotals.parse("<html>", 2)
                        .since(MachineTotals.parse("", 1))
                        .busyCores())
                .isNaN();
    }
}
