package dev.pgduel.results.diagnosis;

import dev.pgduel.results.store.Window;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.DoubleUnaryOperator;

/** Makes the windows of a load whose true rate is known. */
final class MadeCurve {
    private MadeCurve() {}

    /**
     * Windows of 1,000 rows with the noise of a small shared machine: 12% from window to window, a stall of some tenths of
     * a second every 20 s or so, and a drift of 10% that takes half a minute to turn.
     */
    static Curve noisy(long seed, double seconds, DoubleUnaryOperator rateAtSecond) {
        Random random = new Random(seed);
        List<Window> windows = new ArrayList<>();
        double drift = 0.1 * random.nextGaussian();
        for (double now = 0; now < seconds; ) {
            double length = 0;
            double speed = Math.exp(drift + 0.12 * random.nextGaussian());
            for (int tenth = 0; tenth < 10; tenth++) {
                length += 100 / (speed * rateAtSecond.applyAsDouble(now + length));
            }
            length += random.nextDouble() < length / 20 ? 0.2 * random.nextExponential() : 0;
            double kept = Math.exp(-length / 30);
            drift = kept * drift + 0.1 * Math.sqrt(1 - kept * kept) * random.nextGaussian();
            now += length;
            windows.add(new Window(1, 1_000L * (windows.size() + 1), (long) (now * 1e9), null));
        }
        return new Curve(windows);
    }
}
