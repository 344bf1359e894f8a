package dev.pgduel.analysis.report;

import static dev.pgduel.analysis.report.Table.Column.text;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.analysis.summary.Lead;
import dev.pgduel.format.Point;
import dev.pgduel.format.text.Numbers;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Who leads where, over delay, pool and threads, and where the lead changes hands. */
final class WinnerMap {
    private static final String NOBODY = "no clear winner";

    private final List<Lead> leads;

    WinnerMap(List<Lead> leads) {
        this.leads = leads;
    }

    /** A row for each delay and pool, and a column for each thread count. */
    Table table() {
        Map<Point, Lead> byPoint = leads.stream().collect(toMap(Lead::point, lead -> lead));
        List<Point> rows =
                leads.stream().map(lead -> lead.point().overall()).distinct().toList();
        List<Table.Column<Point>> columns = new ArrayList<>(List.of(text("with", Point::conditions)));
        leads.stream()
                .map(lead -> Optional.ofNullable(lead.point().threads()))
                .distinct()
                .forEach(threads -> columns.add(text(
                        threads.map(count -> Numbers.count(count, "thread")).orElse("overall"),
                        row -> Optional.ofNullable(byPoint.get(row.withThreads(threads.orElse(null))))
                                .map(lead -> lead.leader()
                                        + (lead.tiedWith().isEmpty() ? "" : " ~ " + String.join(", ", lead.tiedWith())))
                                .orElse("-"))));
        return Table.of(rows.size() > 1 ? rows : List.of(), columns);
    }

    /** A sentence for each axis along which the winner changes. */
    List<String> crossovers(String opening) {
        List<Lead> overall =
                leads.stream().filter(lead -> lead.point().threads() == null).toList();
        List<String> sentences = new ArrayList<>();
        along(
                overall,
                1,
                point -> point.withDelay(null),
                point -> Numbers.micros((double) requireNonNullElse(point.delayMicros(), 0L))
                        .replaceFirst("^0 us", "0 ms"),
                "as the delay grows",
                opening,
                sentences);
        along(
                overall,
                1,
                point -> point.withPool(null),
                point -> "a pool of " + point.pool(),
                "as the pool grows",
                opening,
                sentences);
        // Single thread counts are noisy, so there only a change between two clear winners counts.
        along(
                leads.stream().filter(lead -> lead.point().threads() != null).toList(),
                2,
                Point::overall,
                point -> Numbers.count(requireNonNull(point.threads()), "thread"),
                "as threads grow",
                opening,
                sentences);
        List<String> winners =
                overall.stream().map(WinnerMap::winner).distinct().toList();
        if (sentences.isEmpty() && overall.size() > 1 && winners.size() == 1 && !winners.contains(NOBODY)) {
            sentences.add(opening + "no crossover: " + winners.get(0) + " leads at every delay and pool.");
        }
        return sentences.stream()
                .map(sentence -> sentence.substring(0, 1).toUpperCase(Locale.ROOT) + sentence.substring(1))
                .toList();
    }

    private static void along(
            List<Lead> leads,
            int leastWinners,
            UnaryOperator<Point> fixed,
            Function<Point, String> place,
            String axis,
            String opening,
            List<String> sentences) {
        leads.stream()
                .collect(groupingBy(lead -> fixed.apply(lead.point()), LinkedHashMap::new, toList()))
                .forEach((others, line) -> {
                    List<String> stretches = new ArrayList<>();
                    for (int i = 0; i < line.size(); i++) {
                        if (i == 0 || !winner(line.get(i)).equals(winner(line.get(i - 1)))) {
                            stretches.add(winner(line.get(i))
                                    + (i == 0 ? " at " : " from ")
                                    + place.apply(line.get(i).point()));
                        }
                    }
                    if (stretches.size() > 1
                            && line.stream()
                                            .map(WinnerMap::winner)
                                            .filter(winner -> !winner.equals(NOBODY))
                                            .distinct()
                                            .count()
                                    >= leastWinners) {
                        sentences.add(opening + "the lead changes " + axis
                                + (others.conditions().isEmpty() ? "" : ", with " + others.conditions()) + ": "
                                + String.join(", then ", stretches) + ".");
                    }
                });
    }

    private static String winner(Lead lead) {
        return lead.tiedWith().isEmpty() ? lead.leader() : NOBODY;
    }
}
