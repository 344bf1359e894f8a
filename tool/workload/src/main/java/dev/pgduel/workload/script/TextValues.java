package dev.pgduel.workload.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.harness.workload.SqlType;
import dev.pgduel.harness.workload.ValueType;
import dev.pgduel.testbed.ServerSession;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Converts the text of files and constants, before the run. The server reads each text and prints it in its standard form, so a
 * value means what the server would make of it, in whatever way it was written.
 */
public final class TextValues {
    /** The server gets these types as the text itself. */
    private static final Set<ValueType> SENT_AS_TEXT =
            Set.of(ValueType.TEXT, ValueType.JSON, ValueType.JSONB, ValueType.OTHER);

    private static final Set<ValueType> WHOLE_NUMBERS = Set.of(ValueType.SMALLINT, ValueType.INTEGER, ValueType.BIGINT);
    private static final Pattern PLAIN_NUMBER = Pattern.compile("-?\\d{1,18}");

    /** A text that is no value of its type. */
    static final class Misfit extends BadInputException {
        private static final long serialVersionUID = 1;

        final int index;

        private Misfit(int index, String message, Throwable cause) {
            super(message, cause);
            this.index = index;
        }
    }

    private TextValues() {}

    /**
     * Converts texts to a type, inside an open transaction. It throws {@link BadInputException} for the first text
     * that does not fit.
     */
    public static List<?> converted(List<?> texts, SqlType type, ServerSession session) {
        boolean isArray = type.elementName() != null;
        List<String> asked = texts.stream()
                .filter(text -> text != null && (isArray || !SENT_AS_TEXT.contains(type.scalar())))
                .map(Object::toString)
                .filter(text -> isArray
                        || !WHOLE_NUMBERS.contains(type.scalar())
                        || !PLAIN_NUMBER.matcher(text).matches())
                .distinct()
                .toList();
        Map<String, String> standard = new HashMap<>();
        read(asked, texts, type, session, standard);
        List<@Nullable Object> values = new ArrayList<>();
        for (Object text : texts) {
            try {
                values.add(text == null ? null : type.convert(standard.getOrDefault(text.toString(), text.toString())));
            } catch (BadInputException e) {
                throw new Misfit(values.size(), String.valueOf(e.getMessage()), e);
            }
        }
        return values;
    }

    /** Where the server refuses a list, its halves show which text it was. */
    private static void read(
            List<String> some, List<?> all, SqlType type, ServerSession session, Map<String, String> standard) {
        if (some.isEmpty()) {
            return;
        }
        // A domain's check is left to the call, which may be meant to fail.
        String base = type.scalar() + (type.elementName() == null ? "" : "[]");
        try {
            List<String> printed = session.inSavepoint(() -> session.query(
                    "select v::" + base + "::text from unnest(?::text[]) with ordinality as t(v, n) order by n",
                    (Object) some.toArray(String[]::new)));
            IntStream.range(0, some.size()).forEach(i -> standard.put(some.get(i), printed.get(i)));
        } catch (DatabaseException e) {
            if (!e.reason().startsWith("22")) {
                throw e;
            }
            if (some.size() == 1) {
                throw new Misfit(
                        all.indexOf(some.get(0)),
                        "\"" + some.get(0) + "\" is not a value of type " + base
                                + ". Write values as PostgreSQL prints them, or cast the placeholder.",
                        e);
            }
            read(some.subList(0, some.size() / 2), all, type, session, standard);
            read(some.subList(some.size() / 2, some.size()), all, type, session, standard);
        }
    }
}
