package dev.pgduel.results.summary;

import static java.util.Objects.requireNonNullElse;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Finds the services that answer a request with other statuses than the baseline, and so do other work. */
final class Statuses {
    /** A status is as frequent for two contenders if its shares lie within this, and four standard errors, of each other. */
    private static final double SAME_SHARE = 0.01;

    private Statuses() {}

    /** A sentence for each such contender, by its label. */
    static Map<String, String> differing(List<Cell> cells, String baseline) {
        Map<String, String> found = new LinkedHashMap<>();
        for (Cell cell : cells) {
            List<Figures.Operation> own = requests(cell);
            cells.stream()
                    .filter(other ->
                            other.contender().equals(baseline) && other.point().equals(cell.point()))
                    .flatMap(other -> requests(other).stream())
                    .forEach(usual -> own.stream()
                            .filter(request -> request.name().equals(usual.name()))
                            .flatMap(request -> oddStatus(of(request), of(usual)).stream())
                            .forEach(status -> found.putIfAbsent(
                                    cell.contender(),
                                    cell.contender() + " answers " + usual.name() + " with the status " + status
                                            + " more often than " + baseline + " does.")));
        }
        return found;
    }

    private static List<Figures.Operation> requests(Cell cell) {
        return requireNonNullElse(cell.figures().operations(), List.of());
    }

    private static Map<Integer, Long> of(Figures.Operation request) {
        return requireNonNullElse(request.statuses(), Map.of());
    }

    private static Optional<Integer> oddStatus(Map<Integer, Long> own, Map<Integer, Long> usual) {
        double ownReplies =
                (double) own.values().stream().mapToLong(Long::longValue).sum();
        double usualReplies =
                (double) usual.values().stream().mapToLong(Long::longValue).sum();
        return own.keySet().stream()
                .filter(status -> {
                    double share = own.getOrDefault(status, 0L) / ownReplies;
                    double other = usual.getOrDefault(status, 0L) / usualReplies;
                    return share - other
                            > SAME_SHARE
                                    + 4
                                            * Math.sqrt(share * (1 - share) / ownReplies
                                                    + other * (1 - other) / usualReplies);
                })
                .findFirst();
    }
}
