package dev.pgduel.runner.sustain;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.runner.scenario.BuiltInWorkload;
import java.util.List;
import java.util.Locale;

/** The built-in writes. Their indexes grow at one end or stay small, so the work for a row stays the same. */
public enum WriteWorkload {
    INSERT(
            "an event-store table, one transaction for each event",
            1,
            "events",
            List.of(
                    "create table events (position bigint generated always as identity primary key, stream int not null, type text not null,"
                            + " payload jsonb not null, created timestamptz not null default now())",
                    "create index on events (stream)"),
            WorkloadSpec.Scripts.ofStatement(
                    "insert into events (stream, type, payload) values ($1, 'ItemAdded', jsonb_build_object('item', $2::int, 'quantity', 1))",
                    List.of(new Generator.Integers(1, 1_000), new Generator.Integers(1, 1_000_000)),
                    List.of(ValueType.INTEGER, ValueType.INTEGER))),
    BATCH_INSERT(
            "pairs of UUIDs",
            BuiltInWorkload.BATCH,
            "pairs",
            List.of(BuiltInWorkload.PAIRS.formatted("pairs")),
            BuiltInWorkload.pair("pairs"));

    final String description;
    public final int batch;
    final String table;

    @SuppressWarnings("ImmutableEnumChecker") // It is an unmodifiable list.
    final List<String> setup;

    @SuppressWarnings("ImmutableEnumChecker") // A record of unmodifiable lists.
    final WorkloadSpec.Scripts spec;

    WriteWorkload(String description, int batch, String table, List<String> setup, WorkloadSpec.Scripts spec) {
        this.description = description;
        this.batch = batch;
        this.table = table;
        this.setup = setup;
        this.spec = spec;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
