package dev.pgduel.api.adapter;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pgduel.api.Callback;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Rows;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class WatchdogTest {
    @Test
    void refusesNewCallsWhileTooManyAreOverdueAndThenRecovers() {
        try (Watchdog watchdog = new Watchdog(Duration.ofMillis(500))) {
            List<CompletableFuture<Rows>> replies =
                    Stream.generate(CompletableFuture<Rows>::new).limit(1_000).toList();
            List<Callback> sent = replies.stream()
                    .map(reply -> watchdog.watch(Callback.completing(reply)))
                    .toList();
            await().until(() -> replies.stream().allMatch(CompletableFuture::isCompletedExceptionally));

            CompletableFuture<Rows> refused = new CompletableFuture<>();
            assertThat(watchdog.watch(Callback.completing(refused))).isNull();
            assertThat(refused).isCompletedExceptionally();

            sent.forEach(late -> late.succeeded(new Rows(0, List.of())));
            CompletableFuture<Rows> later = new CompletableFuture<>();
            watchdog.watch(Callback.completing(later)).succeeded(new Rows(7, List.of()));
            assertThat(later.join().count()).isEqualTo(7);
        }
    }

    @Test
    void aCallbackThatThrowsLeavesLaterCallsTheirDeadline() {
        CompletableFuture<Rows> later = new CompletableFuture<>();
        try (Watchdog watchdog = new Watchdog(Duration.ofMillis(100))) {
            watchdog.watch(new Callback() {
                @Override
                public void succeeded(Rows rows) {}

                @Override
                public void failed(DatabaseException failure) {
                    throw new IllegalStateException("a fault that this test plants");
                }
            });
            watchdog.watch(Callback.completing(later));

            assertThat(later)
                    .failsWithin(Duration.ofSeconds(20))
                    .withThrowableThat()
                    .havingCause()
                    .withMessageContaining("No reply within");
        }
    }
}
