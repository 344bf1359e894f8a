package dev.pgduel.cli.sustain;

import dev.pgduel.analysis.UnusableFileException;
import dev.pgduel.analysis.run.RunFolder;
import dev.pgduel.analysis.run.Warning;
import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.cli.run.Abort;
import dev.pgduel.cli.run.RunException;
import dev.pgduel.testbed.TestbedException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What the legs of one run share. */
record RunOfLegs(RunFolder folder, Abort abort, LegLedger ledger, Metrics metrics, Consumer<String> lines) {
    /** The legs of a run, in order. */
    interface Legs {
        void play(RunOfLegs run) throws IOException;
    }

    /** Runs to the end, or gives the cause of an early one. Bad input found before the first leg leaves no folder. */
    static Optional<String> hold(
            RunFolder folder,
            Abort abort,
            Consumer<String> say,
            @Nullable Integer metricsPort,
            List<Warning> warnings,
            Legs legs) {
        LegLedger ledger = new LegLedger(folder);
        warnings.forEach(ledger::warn);
        String failure = null;
        try (Metrics metrics = new Metrics(metricsPort)) {
            if (metricsPort != null) {
                say.accept("Metrics: http://127.0.0.1:" + metricsPort + "/metrics");
            }
            legs.play(new RunOfLegs(folder, abort, ledger, metrics, say));
        } catch (IOException e) {
            failure = abort.causeOr("Cannot write: " + e + ". Free some space, or name another folder.");
        } catch (BadInputException | RunException | DatabaseException | TestbedException | UnusableFileException e) {
            if (!ledger.hasBegun()) {
                folder.discard();
                throw e;
            }
            failure = abort.causeOr(String.valueOf(e.getMessage()));
        }
        try {
            if (ledger.hasBegun()) {
                ledger.end(failure);
            } else {
                folder.discard();
            }
        } catch (IOException e) {
            throw UnusableFileException.of("write to", folder.path(), e);
        }
        return Optional.ofNullable(failure);
    }

    void say(String line) {
        lines.accept(line);
    }

    void warn(Warning warning) {
        ledger.warn(warning);
    }

    /** Waits, unless the run is ended meanwhile. */
    void rest(Duration time) {
        for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; abort.check()) {
            LockSupport.parkNanos(
                    Math.min(end - System.nanoTime(), Duration.ofMillis(200).toNanos()));
        }
    }
}
