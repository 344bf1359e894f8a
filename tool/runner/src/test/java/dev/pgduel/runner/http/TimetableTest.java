package dev.pgduel.runner.http;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.Turn;
import dev.pgduel.results.summary.HttpWarnings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimetableTest {
    private static final Timetable.Server A = new Timetable.Server("a", "h:1");
    private static final Timetable.Server B = new Timetable.Server("b", "h:2");

    /** Visits from 1000 to 1300. Then a counts from 1325 to 1425, and b from 1450 to 1550 and from 1575 to 1675. */
    private static final Timetable TURNS =
            Timetable.of(List.of(A, B, B), Duration.ZERO, Duration.ofMillis(100), Duration.ZERO, Duration.ZERO, 1_010);

    @TempDir
    Path folder;

    private Map<String, Requests> read(Timetable timetable, String lines) throws IOException {
        return Requests.read(
                Files.writeString(
                        folder.resolve("turn.jtl"),
                        "timeStamp,elapsed,responseCode,responseMessage,threadName,success,URL\n" + lines),
                timetable,
                (label, line) -> {});
    }

    @Test
    void everyTickNamesItsServer() {
        assertThat(TURNS.properties())
                .hasSize(28)
                .containsEntry("address.40", "h:1")
                .containsEntry("address.46", "h:2")
                .containsEntry("address.56", "h:1")
                .containsEntry("address.57", "h:2")
                .containsEntry("address", "h:2");
    }

    @Test
    void aRequestCountsInTheTurnInWhichItStartedAndAnErrorGoesToTheServerThatGaveIt() throws IOException {
        Map<String, Requests> requests = read(TURNS, """
    1010,5,200,OK,t1,true,http://h:1/1
    1324,5,200,OK,t1,true,http://h:1/1
    1325,5,200,OK,t1,true,http://h:1/1
    1424,90,200,OK,t2,true,http://h:1/1
    1426,4,503,Unavailable,t1,false,http://h:1/1
    1430,4,503,Unavailable,t1,false,http://h:1/1
    1451,4,200,OK,t1,true,http://h:1/1
    1460,4,200,OK,t1,true,http://h:2/1
    1600,4,200,OK,t1,true,http://h:2/1
    1601,1,Non HTTP response code: BindException,Cannot assign requested address,t1,false,http://h:2/1
    """);
        requests.get("a").explain(Map.of("deadline", 1L));
        Turn a = requests.get("a").asTurn(1, Point.ofThreads(2), TURNS.turns().subList(0, 1), false);
        Turn b = requests.get("b").asTurn(1, Point.ofThreads(2), TURNS.turns().subList(1, 3), true);

        assertThat(List.of(a.calls(), a.discardedCalls(), b.calls(), b.nanos()))
                .containsExactly(2L, 3L, 2L, 200_000_000L);
        assertThat(a.errors()).isEqualTo(Map.of("HTTP 503", 1L, "HTTP 503 (deadline)", 1L));
        assertThat(a.slowestCallerShare()).isEqualTo(1.0);
        assertThat(b.errors()).isEqualTo(Map.of(HttpWarnings.NO_PORTS, 1L));
        assertThat(b.shortTurns()).isEqualTo(2);
    }

    @Test
    void repliesDuringAnothersTurnAreFoundAndThoseInItsRampUpAreNot() {
        assertThat(TURNS.strayReplies("a", new long[] {1_200, 9, 1_400, 50, 1_430, 7, 1_455, 3}))
                .isEqualTo(3);
    }

    @Test
    void atAFixedRateJmeterIsLateWhileAllItsThreadsWait() throws IOException {
        Requests requests = read(TURNS, "1330,60,200,OK,t1,true,http://h:1/1\n1350,60,200,OK,t2,true,http://h:1/1\n")
                .get("a");
        Function<Integer, Long> late = threads -> requests.asTurn(
                        1, Point.ofThreads(threads).withRate(20), TURNS.turns().subList(0, 1), false)
                .lateP99Micros();
        assertThat(late.apply(2)).isBetween(38_000L, 41_000L);
        assertThat(late.apply(3)).isZero();
    }
}
