package dev.pgduel.harness.workload;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Value;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The type of a placeholder or a column.
 *
 * @param name as the server writes it
 * @param scalar the type beneath a domain, and that of an array's elements
 * @param elementName for an array, the name of its elements' type in {@code pg_type}
 * @param zone the session's, which a time without an offset is in
 */
public record SqlType(
        String name, ValueType scalar, @Nullable String elementName, boolean isDomain, ZoneId zone)
        implements Serializable {
    public static SqlType of(ValueType scalar) {
        return new SqlType(scalar.toString(), scalar, null, false, ZoneId.systemDefault());
    }

    /**
     * A value as a library has decoded it. An application would pass it on unchanged, so it is converted only if it is
     * sent as another type.
     */
    private record Decoded(Object own, SqlType type, Client client) {
        @Override
        public String toString() {
            return Value.text(client.portable(own, type.isJson()));
        }
    }

    private boolean isJson() {
        return scalar == ValueType.JSON || scalar == ValueType.JSONB;
    }

    /** A variable's value as this type. It throws {@link BadInputException} where that does not fit. */
    public @Nullable Object convert(@Nullable Object value) {
        // r2dbc reads json and jsonb into one class, which it always sends as jsonb.
        if (value instanceof Decoded decoded && decoded.type.equals(this) && scalar != ValueType.JSON) {
            return decoded.own;
        }
        Object base = value == null || elementName == null ? scalar.convert(value, zone) : array(value, elementName);
        if (base instanceof Value.Untyped untyped && !isDomain) {
            return new Value.Untyped(untyped.text(), name);
        }
        return isDomain && base != null ? new Value.Domain(base) : base;
    }

    private Value array(Object value, String typeOfElements) {
        if (value instanceof Object[] given
                ? given.length > 0 && given[0] instanceof Object[]
                : value.toString().startsWith("{{") || value.toString().startsWith("[")) {
            return new Value.Untyped(Value.text(value));
        }
        List<?> given;
        try {
            given = value instanceof Object[] elements ? Arrays.asList(elements) : Literals.elements(value.toString());
        } catch (IllegalArgumentException e) {
            throw new BadInputException(
                    "\"" + value + "\" is not a value of type " + name
                            + ". Write an array as PostgreSQL prints it, as in {1,2,3}.",
                    e);
        }
        @Nullable Object[] elements = (Object[]) Array.newInstance(scalar.javaClass, given.size());
        for (int i = 0; i < elements.length; i++) {
            Object element = scalar.convert(given.get(i), zone);
            if (element instanceof Value.Untyped) {
                return new Value.Untyped(Value.text(value));
            }
            elements[i] = element;
        }
        return new Value.Array(typeOfElements, elements);
    }

    /** Converts a value that a client has decoded to the form in which a variable holds it. */
    @Nullable
    Object received(@Nullable Object own, Client client) {
        if (own != null
                && elementName == null
                && (isJson() || (scalar == ValueType.OTHER && !(own instanceof String)))) {
            return new Decoded(own, this, client);
        }
        return portable(own, client);
    }

    private @Nullable Object portable(@Nullable Object own, Client client) {
        Object value = own == null ? null : client.portable(own, isJson());
        return value instanceof Object[] elements
                ? Arrays.stream(elements).map(each -> portable(each, client)).toArray()
                : Times.received(value, scalar, zone);
    }
}
