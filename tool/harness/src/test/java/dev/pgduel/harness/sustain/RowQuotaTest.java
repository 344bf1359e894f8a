package dev.pgduel.harness.sustain;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.harness.link.Reply;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.Workload;
import dev.pgduel.harness.workload.WorkloadSpec;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class RowQuotaTest {
    private final AtomicLong clock = new AtomicLong();

    private RowQuota quota(long rows, int batch, int window) {
        return new RowQuota(
                WorkloadSpec.Scripts.ofStatement(
                                "insert into t values ($1)", List.of(new Generator.Uuids()), List.of(ValueType.UUID))
                        .build(1),
                rows,
                batch,
                window,
                clock::incrementAndGet);
    }

    @Test
    void theLastBatchAndTheLastWindowAreCutToTheRowsAskedFor() {
        RowQuota quota = quota(2_500, 300, 1_000);
        Workload.Queries calls = quota.calls(0);
        while (calls.hasNext()) {
            calls.accepts(new Rows(((Query.Batch) calls.next()).rows().size(), List.of()));
        }
        Reply.Written written = quota.take();
        assertThat(written.windows()).extracting(Reply.WindowEnd::row).containsExactly(1_200L, 2_100L, 2_500L);
        assertThat(written.acknowledged()).isEqualTo(2_500);
        assertThat(written.done()).isTrue();
    }

    @Test
    void aRefusedRowIsSentAgainButALostReplyEndsTheLoad() {
        RowQuota quota = quota(1, 1, 1);
        Workload.Queries calls = quota.calls(0);
        assertThat(calls.hasNext()).isTrue();
        calls.failed(new DatabaseException("23505", "duplicate", null));
        assertThat(calls.hasNext()).isTrue();
        assertThat(quota.take().done()).isFalse();
        calls.failed(new DatabaseException(DatabaseException.DEADLINE, "no reply", null));
        assertThat(calls.hasNext()).isFalse();
        assertThat(quota.take().failure()).contains("deadline", "no reply");
    }

    @Test
    void windowsGrowSoThatALongRunStaysSmall() {
        RowQuota quota = quota(7L * RowQuota.WINDOWS_BEFORE_DOUBLING, 1, 1);
        Workload.Queries calls = quota.calls(0);
        while (calls.hasNext()) {
            calls.accepts(new Rows(1, List.of()));
        }
        assertThat(quota.take().windows()).hasSize(3 * RowQuota.WINDOWS_BEFORE_DOUBLING);
    }
}
