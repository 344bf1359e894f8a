package dev.pgduel.jmeter;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.apache.jmeter.samplers.Remoteable;
import org.apache.jmeter.testelement.TestStateListener;

/** Hears when each remote engine has ended its part of a turn. JMeter keeps a remoteable listener on this side. */
final class RemoteEnds implements TestStateListener, Remoteable {
    /** An engine reports its end before its last samples are written here, and before it can take another plan. */
    private static final Duration SETTLING = Duration.ofMillis(500);

    private final CountDownLatch running;

    RemoteEnds(int engines) {
        running = new CountDownLatch(engines);
    }

    /** Waits for every engine. The program that asked for the turn holds the deadline. */
    void await() throws InterruptedException {
        running.await();
        Thread.sleep(SETTLING.toMillis());
    }

    @Override
    public void testStarted() {}

    @Override
    public void testStarted(String host) {}

    @Override
    public void testEnded() {}

    @Override
    public void testEnded(String host) {
        running.countDown();
    }
}
