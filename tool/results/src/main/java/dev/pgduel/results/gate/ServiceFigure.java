package dev.pgduel.results.gate;

import dev.pgduel.results.store.RequestCounts;

/** A figure that only a service has, and that a gate can limit. The counts are exact, and hold for each request. */
public enum ServiceFigure {
    STATEMENTS("statements", "statements"),
    ROUND_TRIPS("roundTrips", "round trips"),
    ROWS("rows", "rows read"),
    /** The time until it listens, which takes rounds to decide. */
    START("start", "start-up time");

    private final String option;
    final String title;

    ServiceFigure(String option, String title) {
        this.option = option;
        this.title = title;
    }

    long of(RequestCounts request) {
        return switch (this) {
            case STATEMENTS -> request.statements();
            case ROUND_TRIPS -> request.roundTrips();
            case ROWS -> request.rows();
            case START -> throw new IllegalStateException("A request has no start-up time");
        };
    }

    /** The request's figure with its unit. */
    String count(RequestCounts request) {
        return of(request) + " " + (of(request) == 1 ? title.replaceFirst("s\\b", "") : title);
    }

    @Override
    public String toString() {
        return option;
    }
}
