package dev.pgduel.logimport.script;

import dev.pgduel.testbed.ServerSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A rollback does not undo a change to a sequence. This puts back any that a trial has moved backwards. */
final class SequenceGuard {
    private static final String POSITIONS = """
            select concat_ws(chr(1), format('%I.%I', schemaname, sequencename), last_value, sign(increment_by))
            from pg_sequences where last_value is not null and not cycle""";

    private record Position(long value, boolean ascends) {}

    private final ServerSession session;
    private final Map<String, Position> before;

    SequenceGuard(ServerSession session) {
        this.session = session;
        before = positions();
    }

    private Map<String, Position> positions() {
        return session.query(POSITIONS).stream()
                .map(row -> row.split("\1", -1))
                .collect(Collectors.toMap(
                        row -> row[0], row -> new Position(Long.parseLong(row[1]), row[2].equals("1"))));
    }

    /** Returns the names of the sequences that had to be put back. */
    List<String> restore() {
        Map<String, Position> after = positions();
        List<String> restored = new ArrayList<>();
        before.forEach((name, was) -> {
            Position now = after.get(name);
            if (now == null || (was.ascends ? now.value < was.value : now.value > was.value)) {
                session.query("select setval(to_regclass(?), ?)", name, was.value);
                restored.add(name);
            }
        });
        return restored;
    }
}
