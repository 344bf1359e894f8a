package dev.pgduel.api;

import static java.util.Objects.requireNonNull;

import java.util.List;

/** The cheapest query there is: a bound string comes straight back. */
public final class Echo {
    public static final Sql SQL = Sql.parse("select $1 as t");

    private Echo() {}

    /** The echo of one value. */
    public static Query query(String value) {
        return new Query.Statement(SQL, List.of(value));
    }

    /** The value that an echo sends. A bare loop can run nothing else, so any other query is refused. */
    public static String value(Query query) {
        if (query instanceof Query.Statement statement && statement.sql() == SQL) {
            return (String) requireNonNull(statement.values().get(0));
        }
        throw new BadInputException(
                "A bare loop only echoes. Run other workloads on the contender that it is the yardstick of.");
    }

    static String reply(Rows rows) {
        return (String) requireNonNull(rows.get(0, 0));
    }
}
