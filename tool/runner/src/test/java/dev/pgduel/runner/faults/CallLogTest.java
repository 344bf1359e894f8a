package dev.pgduel.runner.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.harness.link.Reply;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class CallLogTest {
    /** A call every 10 ms for 10 s, which ends when the function says so, or never if that is negative. */
    private static CallLog log(java.util.function.LongUnaryOperator end) {
        CallLog log = new CallLog(100);
        List<Long> starts =
                LongStream.range(0, 1_000).map(number -> 10 * number).boxed().toList();
        log.add(new Reply.Calls(
                starts.stream().map(at -> new Reply.Sent(at, at)).toList(),
                starts.stream()
                        .filter(at -> end.applyAsLong(at) >= 0)
                        .map(at -> new Reply.Ended(at, end.applyAsLong(at), null, at.toString()))
                        .toList()));
        return log;
    }

    @Test
    void aBacklogThatIsAnsweredInOneBurstCountsFromThatBurst() {
        assertThat(log(at -> at > 2_000 && at < 5_300 ? 5_300 : at).recoveryMillis(3_000, 10_000))
                .isEqualTo(2_300);
    }

    @Test
    void aRateThatFallsAgainOrStaysUnderNineTenthsIsNoRecovery() {
        assertThat(log(at -> at > 8_000 ? -1 : at).recoveryMillis(3_000, 10_000))
                .isNull();
        assertThat(log(at -> at % 50 == 0 ? -1 : at).recoveryMillis(3_000, 10_000))
                .isNull();
    }

    @Test
    void aCallThatNeverEndsIsHungThoughThePoolRecovers() {
        CallLog log = log(at -> at == 3_000 || at == 9_990 ? -1 : at);
        assertThat(log.recoveryMillis(3_000, 10_000)).isEqualTo(10);
        assertThat(log.hungCalls(10_000)).isEqualTo(1);
    }
}
