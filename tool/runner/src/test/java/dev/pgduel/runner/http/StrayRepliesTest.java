package dev.pgduel.runner.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Warning;
import org.junit.jupiter.api.Test;

class StrayRepliesTest {
    private final StrayReplies replies = new StrayReplies();

    @Test
    void oneStallInACellOfManyTurnsIsNoWarning() {
        replies.add("vertx", Point.ofThreads(40), 33, 2_733);
        replies.add("vertx", Point.ofThreads(40), 0, 2_800);
        replies.add("vertx", Point.ofThreads(40), 0, 2_750);

        assertThat(replies.warning()).isEmpty();
    }

    @Test
    void aCellThatNeverDrainsIsNamedThoughTheOtherCellsDo() {
        for (int round = 0; round < 3; round++) {
            replies.add("r2dbc", Point.ofThreads(5), 0, 100_000);
            replies.add("r2dbc", Point.ofThreads(50), 50, 1_000);
            replies.add("vertx", Point.ofThreads(50), 20, 1_000);
        }

        assertThat(replies.warning().map(Warning::message))
                .get()
                .asString()
                .contains("r2dbc gave 150 replies", "against 3,000 while");
    }
}
