package dev.pgduel.testbed;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import java.sql.SQLException;
import java.sql.SQLWarning;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.Field;
import org.postgresql.core.NativeQuery;
import org.postgresql.core.ParameterList;
import org.postgresql.core.Query;
import org.postgresql.core.QueryExecutor;
import org.postgresql.core.ResultCursor;
import org.postgresql.core.ResultHandlerBase;
import org.postgresql.core.SqlCommand;
import org.postgresql.core.Tuple;

/**
 * Asks the server what a statement takes and gives, without running it. PREPARE cannot do that for a CALL or a cursor,
 * and JDBC's metadata would leave a named statement behind on a pooler's connection.
 */
public final class Describer {
    private static final int ONLY_DESCRIBE =
            QueryExecutor.QUERY_ONESHOT | QueryExecutor.QUERY_DESCRIBE_ONLY | QueryExecutor.QUERY_SUPPRESS_BEGIN;

    /**
     * A type.
     *
     * @param name as the server writes it
     * @param shortName as {@code pg_type} has it
     * @param base for a domain, the type beneath it
     * @param element for an array, the type of its elements
     */
    public record Type(
            String name,
            String shortName,
            @Nullable Type base,
            @Nullable Type element) {}

    /** A column of a reply. */
    public record Column(String name, Type type) {}

    /** The types that the server expects at a statement's placeholders, and its columns. */
    public record Description(List<Type> parameters, List<Column> columns, boolean returnsRows) {}

    private final ServerSession session;
    private final QueryExecutor executor;
    private final Map<Integer, Type> types = new HashMap<>();

    Describer(ServerSession session, BaseConnection connection) {
        this.session = session;
        this.executor = connection.getQueryExecutor();
    }

    Description describe(Sql sql) {
        Query query = executor.wrap(
                List.of(new NativeQuery(sql.numbered(), new int[sql.parameters()], false, SqlCommand.BLANK)));
        ParameterList parameters = query.createParameterList();
        List<List<Field>> replies = new ArrayList<>();
        try {
            executor.execute(
                    query,
                    parameters,
                    new ResultHandlerBase() {
                        @Override
                        public void handleResultRows(
                                Query from, Field[] fields, List<Tuple> tuples, @Nullable ResultCursor cursor) {
                            replies.add(List.of(fields));
                        }

                        @Override
                        public void handleWarning(SQLWarning warning) {}
                    },
                    0,
                    0,
                    ONLY_DESCRIBE);
        } catch (SQLException e) {
            throw DatabaseException.of(e.getSQLState(), e);
        }
        return new Description(
                Arrays.stream(parameters.getTypeOIDs()).mapToObj(this::type).toList(),
                replies.stream()
                        .flatMap(List::stream)
                        .map(field -> new Column(field.getColumnLabel(), type(field.getOID())))
                        .toList(),
                !replies.isEmpty());
    }

    private Type type(int oid) {
        Type known = types.get(oid);
        if (known == null) {
            List<String> facts = session.query("""
                    select unnest(array[format_type(oid, null), typname::text, typbasetype::int::text,
                                        case when typcategory = 'A' and typtype = 'b' and typname ~ '^_' then typelem::int else 0 end::text])
                    from pg_type where oid = ?::int::oid""", oid);
            known = new Type(facts.get(0), facts.get(1), typeOrNull(facts.get(2)), typeOrNull(facts.get(3)));
            types.put(oid, known);
        }
        return known;
    }

    private @Nullable Type typeOrNull(String oid) {
        return oid.equals("0") ? null : type(Integer.parseInt(oid));
    }
}
