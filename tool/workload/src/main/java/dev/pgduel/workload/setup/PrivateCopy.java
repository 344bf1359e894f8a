package dev.pgduel.workload.setup;

import dev.pgduel.api.DatabaseException;
import dev.pgduel.testbed.ServerSession;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Fits a script that was made for another server to the private one.
 *
 * <p>A dump names roles, a database and settings that the private server lacks, and with {@code --clean} it drops what was
 * never made. psql reports such errors and goes on. Here those, and only those, are passed over or mended, so that any
 * other error still stops the load. The script's own database is stood in for by the one that is being filled.
 */
final class PrivateCopy {
    private static final String NAME = "(\"(?:[^\"]|\"\")+\"|[^\\s\";]+)";
    private static final Pattern MISSING = Pattern.compile("(role|database) \"(.+)\" does not exist");
    private static final Pattern DATABASE_SETTING =
            Pattern.compile("(?is)alter\\s+database\\s+" + NAME + "\\s+((?:re)?set\\s(?!\\s*tablespace).*)");
    private static final Pattern OF_ANOTHER_SERVER =
            Pattern.compile("(?is)(create|drop)\\s+database\\b.*|set\\s+(default_tablespace|default_with_oids)\\b.*");
    private static final Pattern DROP = Pattern.compile(
            "(?is)drop\\s.*|alter\\s+(table|domain|foreign)\\s.*\\sdrop\\s+(constraint|default|identity)\\b.*");
    private static final Pattern ALWAYS_THERE = Pattern.compile(
            "(?is)create\\s+(schema\\s+\"?public\"?|(role|user)\\s.*|(procedural\\s+)?language\\s+\"?plpgsql\\b.*)");
    private static final Set<String> NOT_FOUND = Set.of("42P01", "42704", "42883", "3F000");
    private static final Set<String> EXISTS = Set.of("42P06", "42710");

    private static final String NO_PRIVILEGE = "42501";

    private PrivateCopy() {}

    static void execute(String sql, ServerSession session) {
        Matcher setting = DATABASE_SETTING.matcher(sql);
        if (setting.matches()) {
            // A copy of a database loses that database's settings, and keeps those of all roles.
            session.execute("alter role all " + setting.group(2));
        } else if (!OF_ANOTHER_SERVER.matcher(sql).matches()) {
            mended(sql, session);
        }
    }

    private static void mended(String sql, ServerSession session) {
        try {
            session.execute(sql);
        } catch (DatabaseException e) {
            if (session.hasOpenTransaction()) {
                throw e;
            }
            if ((NOT_FOUND.contains(e.reason()) && DROP.matcher(sql).matches())
                    || (EXISTS.contains(e.reason()) && ALWAYS_THERE.matcher(sql).matches())) {
                return;
            }
            if (e.reason().equals(NO_PRIVILEGE) && sql.matches("(?is)alter\\s.*\\sowner\\s+to\\s.*")) {
                // A subscription and its like need a superuser for an owner, which a role that was made up here is not.
                return;
            }
            Matcher missing = MISSING.matcher(String.valueOf(e.getMessage()));
            if (!missing.find() || sql.matches("(?is)(do|drop)\\b.*")) {
                throw e;
            }
            session.execute(
                    "create " + missing.group(1) + " \"" + missing.group(2).replace("\"", "\"\"") + "\"");
            mended(sql, session);
        }
    }
}
