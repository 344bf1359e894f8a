package dev.pgduel.workload.script;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.testbed.Describer;
import dev.pgduel.testbed.ServerSession;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the types of a statement's placeholders. Where the server cannot infer one, as in {@code jsonb_build_object('k', $1)},
 * the placeholder is given the type of its value, and no other placeholder is.
 */
final class Typing {
    private static final Pattern UNDECIDED = Pattern.compile("42P18|42725|42883|42804|42P08");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d+)");

    /** A statement that the server has accepted. */
    record Typed(String sql, Describer.Description description) {
        List<SqlType> parameters(ZoneId zone) {
            return description.parameters().stream()
                    .map(type -> SqlTypes.of(type, zone))
                    .toList();
        }
    }

    private final ServerSession session;
    private final String sql;

    private Typing(ServerSession session, String sql) {
        this.session = session;
        this.sql = sql;
    }

    /** Takes an example of each placeholder's value, or the type of a stored column, or null. It needs an open transaction. */
    static Typed of(String sql, List<?> examples, ServerSession session) {
        Typing typing = new Typing(session, sql);
        try {
            return typing.with(Map.of());
        } catch (DatabaseException first) {
            if (!UNDECIDED.matcher(first.reason()).matches()) {
                throw first;
            }
            // pgbench counts in 64 bits, but a function may take only an integer.
            return typing.byValues(examples, "bigint")
                    .or(() -> typing.byValues(examples, "integer"))
                    .orElseThrow(() -> first);
        }
    }

    /** Casts the numbers, then each placeholder that the server still names, and then takes back every cast that is not needed. */
    private Optional<Typed> byValues(List<?> examples, String wholeNumber) {
        Map<Integer, String> casts = new TreeMap<>();
        for (int i = 0; i < examples.size(); i++) {
            if (examples.get(i) instanceof Number
                    || examples.get(i) instanceof Boolean
                    || examples.get(i) instanceof SqlType) {
                casts.put(i + 1, typeOf(examples.get(i), wholeNumber));
            }
        }
        Typed typed = null;
        while (typed == null) {
            try {
                typed = with(casts);
            } catch (DatabaseException e) {
                Matcher named = PLACEHOLDER.matcher(String.valueOf(e.getMessage()));
                int number = e.reason().equals("42P18") && named.find() ? Integer.parseInt(named.group(1)) : 0;
                if (number == 0 || casts.put(number, typeOf(examples.get(number - 1), wholeNumber)) != null) {
                    return Optional.empty();
                }
            }
        }
        for (int number : List.copyOf(casts.keySet())) {
            Map<Integer, String> fewer = new TreeMap<>(casts);
            fewer.remove(number);
            try {
                typed = with(fewer);
                casts = fewer;
            } catch (DatabaseException e) {
                // This one is needed.
            }
        }
        return Optional.of(typed);
    }

    private static String typeOf(@Nullable Object value, String wholeNumber) {
        if (value instanceof SqlType type) {
            return type.name();
        }
        if (value instanceof Number) {
            return value instanceof Double ? "numeric" : wholeNumber;
        }
        return value instanceof Boolean
                ? "boolean"
                : value instanceof UUID ? "uuid" : value instanceof Instant ? "timestamptz" : "text";
    }

    private Typed with(Map<Integer, String> casts) {
        String cast = Sql.tokens(sql).stream()
                .map(token -> {
                    String type = PLACEHOLDER.matcher(token).matches()
                            ? casts.get(Integer.valueOf(token.substring(1)))
                            : null;
                    return type == null ? token : token + "::" + type;
                })
                .collect(joining());
        return new Typed(cast, session.inSavepoint(() -> session.describe(Sql.parse(cast))));
    }
}
