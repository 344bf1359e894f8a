package dev.pgduel.results.summary;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import dev.pgduel.results.store.Warning;
import java.util.List;

/**
 * The result of a run or of another tool's file. It is the content of {@code summary.json}, and each case has only its
 * own fields.
 */
@JsonPropertyOrder({"format", "source", "baseline", "cells", "comparisons"})
public sealed interface Result permits Summary, SustainedResult, FaultResult {
    /** The version of the JSON. */
    @JsonProperty
    default int format() {
        return 1;
    }

    /** The command for a run, and otherwise the kind of file that was read. */
    String source();

    @JsonProperty
    default List<Cell> cells() {
        return List.of();
    }

    @JsonProperty
    default List<Comparison> comparisons() {
        return List.of();
    }

    List<Warning> warnings();
}
