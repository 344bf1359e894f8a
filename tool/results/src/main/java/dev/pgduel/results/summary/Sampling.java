package dev.pgduel.results.summary;

import dev.pgduel.results.stats.Difference;
import dev.pgduel.results.store.Manifest;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * How the samples of a source came about, which decides what can be said of them.
 *
 * @param paired whether equal round numbers were measured together
 * @param copied the contender that the control is a copy of, if there is one
 * @param alpha the chance of error that this look at the samples may spend
 * @param freshJvms false where every round measured the same JVMs, whose own spread then stays unknown
 * @param untrusted the contenders that get no verdict, whatever their figures say
 */
public record Sampling(
        boolean paired, @Nullable String copied, double alpha, boolean freshJvms, Set<String> untrusted) {
    /** The samples of another tool's file. */
    public static Sampling ofFile(boolean paired) {
        return new Sampling(paired, null, Difference.ALPHA, true, Set.of());
    }

    public static Sampling of(Manifest run, Set<String> untrusted) {
        Manifest.Progress progress = run.progress();
        boolean looksAfterEachRound = progress.gate() != null || progress.precision() != null;
        return new Sampling(
                true,
                run.baseline(),
                looksAfterEachRound ? Difference.alphaOfLook(progress.rounds()) : Difference.ALPHA,
                progress.contenders().stream().noneMatch(entry -> entry.name().equals(Manifest.TARGET)),
                untrusted);
    }
}
