package dev.pgduel.workload.script;

import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.testbed.Describer;
import java.time.ZoneId;

/** Turns the server's account of a type into the way that its values are sent. */
public final class SqlTypes {
    private SqlTypes() {}

    public static SqlType of(Describer.Type type, ZoneId zone) {
        Describer.Type beneath = type;
        while (beneath.base() != null) {
            beneath = beneath.base();
        }
        Describer.Type element = beneath.element();
        ValueType scalar = ValueType.named(element == null ? beneath.name() : element.name());
        // An array of enums or of domains is sent as one text.
        return new SqlType(
                type.name(),
                scalar,
                element == null || scalar == ValueType.OTHER ? null : element.shortName(),
                type.base() != null,
                zone);
    }
}
