package dev.pgduel.testbed.probe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.adapter.Durations;
import dev.pgduel.api.adapter.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.URLConnection;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** Reads the node_exporter on the database's machine once a second, on a thread of its own. It never fails a run. */
public final class NodeExporter implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(2);
    private static final int MOST_BYTES = 16 << 20;
    private static final int KEPT_PAGES = 16;

    /** A page that is older than this says nothing about now. */
    private static final Duration STALE = Duration.ofSeconds(4);

    private final URI address;
    private final Deque<MachineTotals> pages = new ArrayDeque<>();
    private final ScheduledExecutorService clock =
            Executors.newSingleThreadScheduledExecutor(Threads.factory("pgduel-exporter", false));
    private final Consumer<String> warn;
    private boolean warnedOfGaps;
    private boolean warnedOfSilence;

    /** Waits for the first page. It warns once of a page that lacks something, and once of one that does not come. */
    @SuppressWarnings("FutureReturnValueIgnored") // A reading takes its own failures.
    public NodeExporter(URI address, Consumer<String> warn) {
        this.address = address;
        this.warn = warn;
        clock.scheduleAtFixedRate(this::read, 0, 1, TimeUnit.SECONDS);
        CompletableFuture.runAsync(() -> {}, clock)
                .completeOnTimeout(null, 3 * DEADLINE.toSeconds(), TimeUnit.SECONDS)
                .join();
    }

    private void read() {
        long startNanos = System.nanoTime();
        try {
            URLConnection request = address.toURL().openConnection(Proxy.NO_PROXY);
            request.setConnectTimeout((int) DEADLINE.toMillis());
            request.setReadTimeout((int) DEADLINE.toMillis());
            request.setRequestProperty("Accept", "text/plain");
            MachineTotals page;
            try (InputStream in = request.getInputStream()) {
                page = MachineTotals.parse(new String(in.readNBytes(MOST_BYTES), UTF_8), startNanos);
            }
            if (System.nanoTime() - startNanos > DEADLINE.toNanos()) {
                throw new SocketTimeoutException("it took over " + Durations.format(DEADLINE));
            }
            keep(page);
            if (!page.lacking().isEmpty() && !warnedOfGaps) {
                warnedOfGaps = true;
                warn.accept("The exporter at " + address + " has no figures for " + String.join(", ", page.lacking())
                        + ", so those probes are unavailable.");
            }
        } catch (IOException | IllegalArgumentException e) {
            if (!warnedOfSilence) {
                warnedOfSilence = true;
                warn.accept(
                        "The exporter at " + address + " did not answer (" + e.getMessage()
                                + "), so the database's machine is not watched while that lasts. Check that node_exporter runs there.");
            }
        }
    }

    private synchronized void keep(MachineTotals page) {
        pages.addLast(page);
        if (pages.size() > KEPT_PAGES) {
            pages.removeFirst();
        }
    }

    public synchronized Optional<MachineTotals> latest() {
        return Optional.ofNullable(pages.peekLast()).filter(page -> System.nanoTime() - page.nanos() < STALE.toNanos());
    }

    /**
     * Returns the use between the first and the last reading within a recent stretch of time, or empty if there were
     * fewer than two.
     */
    public synchronized Optional<MachineProbe.Use> within(long fromNanos, long toNanos) {
        List<MachineTotals> inside = pages.stream()
                .filter(page -> page.nanos() >= fromNanos && page.nanos() <= toNanos)
                .toList();
        return inside.size() < 2
                ? Optional.empty()
                : Optional.of(inside.get(inside.size() - 1).since(inside.get(0)));
    }

    @Override
    public void close() {
        clock.shutdownNow();
    }
}
