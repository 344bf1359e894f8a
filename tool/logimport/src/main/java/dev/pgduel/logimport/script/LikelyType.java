package dev.pgduel.logimport.script;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The type that some values look like. A log does not say which type a client bound, so this is only tried, and then proved. */
final class LikelyType {
    private static final String DATE = "\\d{4}-\\d\\d-\\d\\d";
    private static final String TIME = "\\d\\d:\\d\\d:\\d\\d(\\.\\d+)?";
    private static final String TEXT = "text";

    /** The narrowest first. */
    private static final List<Map.Entry<String, Pattern>> FORMS = List.of(
            form("integer", "-?\\d{1,9}"),
            form("bigint", "-?\\d{1,18}"),
            form("numeric", "-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?"),
            form("boolean", "(?i)t|f|true|false"),
            form("date", DATE),
            form("timestamp", DATE + "[ T]" + TIME),
            form("timestamptz", DATE + "[ T]" + TIME + "(Z|[-+][\\d:]+)?|-?infinity"),
            form("interval", "([-+]?[\\d.]+ (year|mon|day|hour|min|sec)[a-z]* ?){0,6}([-+]?\\d*" + TIME + ")?"),
            form("uuid", "\\p{XDigit}{8}-[\\p{XDigit}-]{27}"));

    private LikelyType() {}

    private static Map.Entry<String, Pattern> form(String type, String values) {
        return Map.entry(type, Pattern.compile(values));
    }

    static String of(Collection<String> values) {
        return FORMS.stream()
                .filter(form -> !values.isEmpty()
                        && values.stream()
                                .allMatch(value -> !value.isEmpty()
                                        && form.getValue().matcher(value).matches()))
                .map(Map.Entry::getKey)
                .findFirst()
                .orElse(TEXT);
    }

    /** For one mark of a step, over all its calls. */
    static String of(DraftStep step, int mark) {
        if (!step.isArray(mark)) {
            return of(step.variables.get(mark).present().toList());
        }
        return of(step.calls.stream()
                        .boxed()
                        .flatMap(call -> step.loggedValues(call).get(mark).stream())
                        .flatMap(value -> Stream.ofNullable(value.text()))
                        .toList())
                + "[]";
    }
}
