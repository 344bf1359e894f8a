package dev.pgduel.report.comparison;

import static dev.pgduel.report.document.Table.Column.text;
import static java.util.stream.Collectors.toMap;

import dev.pgduel.report.document.Table;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.summary.Lead;
import dev.pgduel.results.text.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A table of the leaders, with a row for each delay and pool, and a column for each thread count. */
public final class WinnerMap {
    private WinnerMap() {}

    public static Table of(List<Lead> leads) {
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
}
