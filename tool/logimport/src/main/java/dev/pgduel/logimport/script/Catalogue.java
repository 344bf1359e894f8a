package dev.pgduel.logimport.script;

import static java.util.Objects.requireNonNull;

import dev.pgduel.api.Sql;
import dev.pgduel.testbed.Describer;
import dev.pgduel.testbed.ServerSession;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads a table's columns and keys from the server. */
final class Catalogue {
    /** A column, with its type as SQL writes it. */
    record Column(String name, String type) {}

    /** A foreign key of one column. */
    record Reference(String column, String table, String key) {}

    /**
     * A table.
     *
     * @param name as the server writes it, which is empty if there is no such table
     * @param uniqueKeys the columns of each unique index
     * @param rowKeys those of them that hold for every row, and are no expressions
     */
    record Table(
            String name,
            List<Column> columns,
            List<List<String>> uniqueKeys,
            List<List<String>> rowKeys,
            List<Reference> references,
            Set<String> referring) {
        String type(String column) {
            return columns.stream()
                    .filter(each -> each.name.equals(column))
                    .map(Column::type)
                    .findFirst()
                    .orElse("");
        }
    }

    private final ServerSession session;
    private final Map<String, Table> tables = new HashMap<>();

    Catalogue(ServerSession session) {
        this.session = session;
    }

    Table table(String written) {
        return tables.computeIfAbsent(written, absent -> {
            String name = written.isEmpty()
                    ? ""
                    : session.query("select coalesce(to_regclass(?)::text, '')", written)
                            .get(0);
            List<Column> columns = rows(name, """
                    select concat_ws(chr(1), attname, format_type(coalesce(nullif(typbasetype, 0), atttypid), greatest(atttypmod, typtypmod)))
                    from pg_attribute join pg_type t on t.oid = atttypid
                    where attrelid = ?::regclass and attnum > 0 and not attisdropped order by attnum""")
                    .map(row -> new Column(row.get(0), row.get(1)))
                    .toList();
            // A key may be an expression, such as lower(email).
            List<List<String>> keys = rows(name, """
                    select string_agg(pg_get_indexdef(indexrelid, n + 1, true), chr(1))
                    from pg_index, generate_subscripts(indoption, 1) n where indrelid = ?::regclass and indisunique group by indexrelid""")
                    .map(parts -> columns.stream()
                            .map(Column::name)
                            .filter(column -> parts.stream()
                                    .flatMap(part -> Sql.tokens(part).stream())
                                    .map(Mark::plain)
                                    .anyMatch(column::equals))
                            .toList())
                    .toList();
            List<List<String>> references = rows(name, """
                    select concat_ws(chr(1), a.attname, confrelid::regclass, p.attname, cardinality(conkey))
                    from pg_constraint, unnest(conkey, confkey) k(own, parent), pg_attribute a, pg_attribute p
                    where conrelid = ?::regclass and contype = 'f'
                    and (a.attrelid, a.attnum) = (conrelid, own) and (p.attrelid, p.attnum) = (confrelid, parent)""").toList();
            return new Table(
                    name,
                    columns,
                    keys,
                    rows(name, """
                            select string_agg(attname, chr(1))
                            from pg_index, generate_subscripts(indoption, 1) n, pg_attribute
                            where indrelid = ?::regclass and indisunique and indisvalid and indpred is null and indexprs is null
                            and (attrelid, attnum) = (indrelid, indkey[n]) group by indexrelid""").toList(),
                    references.stream()
                            .filter(row -> row.get(3).equals("1"))
                            .map(row -> new Reference(row.get(0), row.get(1), row.get(2)))
                            .toList(),
                    references.stream().map(row -> row.get(0)).collect(Collectors.toSet()));
        });
    }

    private Stream<List<String>> rows(String table, String sql) {
        return table.isEmpty()
                ? Stream.empty()
                : session.query(sql, table).stream().map(row -> List.of(row.split("\1")));
    }

    /** Returns those of the values that no row has as its key. */
    Set<String> missing(Reference reference, Collection<String> values) {
        // The names and the type come from the catalogue, and the values are bound.
        return Set.copyOf(session.query(
                "select v from unnest(?::text[]) v where not exists (select from " + reference.table + " p where p.\""
                        + reference.key.replace("\"", "\"\"") + "\" = v::"
                        + table(reference.table).type(reference.key) + ")",
                (Object) values.toArray(String[]::new)));
    }

    /** The columns of the unique key by which an UPDATE or a DELETE names one row, with their marks. It is empty if there is none. */
    Map<String, Integer> rowNamedBy(DraftStep step) {
        Map<String, Integer> equalities = Equalities.of(step.sql);
        return table(equalities.isEmpty() ? "" : step.action.table()).rowKeys.stream()
                .filter(equalities.keySet()::containsAll)
                .min(Comparator.comparing(List::size))
                .map(key -> key.stream()
                        .collect(Collectors.toMap(column -> column, column -> requireNonNull(equalities.get(column)))))
                .orElse(Map.of());
    }

    /** The names of the columns that a step gives. */
    List<String> columnsOf(DraftStep step) {
        return session.describe(DraftStep.parsed(step.text(mark -> "null"))).columns().stream()
                .map(Describer.Column::name)
                .toList();
    }
}
