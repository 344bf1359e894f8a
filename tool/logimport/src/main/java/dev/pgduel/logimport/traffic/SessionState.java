package dev.pgduel.logimport.traffic;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Recognises a statement that leaves something on its connection which a script cannot make again, such as a temporary
 * table or a lock. Each call of a script may get another connection, so what followed such a statement in the log could
 * mean something else in a replay.
 */
final class SessionState {
    /** A DO block is here because its code is one literal, which may do any of the others. */
    private static final Pattern OUTLASTS_ITS_TRANSACTION =
            Pattern.compile("^(do|load|listen|prepare(?! transaction))\\b"
                    + "|^(create( or replace)?|(select|with)\\b.* into)( global| local)? temp(orary)? (?!.*\\bon commit drop\\b)"
                    + "|^create .*\\bpg_temp\\.(?!.*\\bon commit drop\\b)"
                    + "|^declare .* with hold "
                    + "|\\bpg_(try_)?advisory_lock(_shared)? ?\\(");

    private static final Pattern SET_CONFIG = Pattern.compile("(?i)\\bset_config\\s*\\(");

    private SessionState() {}

    /** Takes the words of a {@link Shape}. */
    static boolean isLeftBy(String words) {
        return OUTLASTS_ITS_TRANSACTION.matcher(words).find();
    }

    /** Whether a statement calls {@code set_config} with a last argument that is not known to be true. */
    static boolean maySetForTheSession(Logged statement) {
        if (!statement.shape().words.contains("set_config")) {
            return false;
        }
        String text = statement.shape().text;
        List<Logged.Value> values = statement.lacksParameters() ? List.of() : statement.values();
        for (Matcher call = SET_CONFIG.matcher(text); call.find(); ) {
            String arguments = text.substring(0, closingBracket(text, call.end()));
            int last = (int) arguments
                            .chars()
                            .filter(each -> each <= Shape.PARAMETER)
                            .count()
                    - 1;
            if (values.isEmpty()
                    || !arguments.matches("(?s).*,\\s*[\\x00\\x01]\\s*")
                    || !SettingChange.isTrue(values.get(last).text())) {
                return true;
            }
        }
        return false;
    }

    private static int closingBracket(String text, int from) {
        int depth = 1;
        for (int at = from; at < text.length(); at++) {
            depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
            if (depth == 0) {
                return at;
            }
        }
        return text.length();
    }
}
