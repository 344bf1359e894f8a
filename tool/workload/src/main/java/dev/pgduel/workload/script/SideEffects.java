package dev.pgduel.workload.script;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.Sql;
import dev.pgduel.results.text.Printable;
import dev.pgduel.testbed.ServerSession;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Finds the effects that a {@link Trial} cannot be trusted to show: those that leave no mark on a transaction, such as a
 * notification, a signal or a call to another server, and those in a branch that the trial's values did not take.
 *
 * <p>Nothing is run. It follows names through the catalogue, into functions, views, policies and partitions, and a name stands
 * for all its overloads. It needs no list of dangerous functions, since any volatile one counts unless it is known to be harmless.
 * It reads no triggers, for only a write fires them, and the server refuses that write or the user has permitted it.
 */
public final class SideEffects {
    /** The functions that PostgreSQL marks as volatile and that change nothing. Any other such function has an effect. */
    private static final Pattern HARMLESS_BUILT_IN = Pattern.compile(
            "random(_normal)?|setseed|gen_random_uuid|uuidv\\d|array_(shuffle|sample)|clock_timestamp|timeofday|pg_sleep\\w*"
                    + "|nextval|currval|lastval|set_config|current_query|system|bernoulli|txid_status"
                    + "|lo_(get|open|close|lseek(64)?|tell(64)?)|loread|pg_\\w+_size|pg_(is|current|last|get|show|ls|read|control|partition|xact|stat_get)_\\w+"
                    + "|pg_(\\w*blocking_pids|lock_status|stat_file|sequence_last_value|notification_queue_usage|jit_available)");

    /** The extensions whose volatile functions only make random values or compute. */
    private static final Set<String> HARMLESS_EXTENSIONS =
            Set.of("pgcrypto", "uuid-ossp", "pg_uuidv7", "pg_trgm", "postgis", "hstore", "vector", "tablefunc");

    private static final Pattern COMMAND = Pattern.compile(
            "(?:^|; |\\b(?:begin|then|else|loop) )(notify|lock|copy|load|vacuum|analy[sz]e|cluster|reindex|checkpoint|alter system)"
                    + "(?: (?!(?:else|end|when)\\b|[^;]* in access share mode)[\\w\"';(]|$)");

    /** Dynamic SQL can be read where its text starts as a constant, directly or in a variable. */
    private static final Pattern EXECUTE = Pattern.compile("\\bexecute (?!(?:\\( )?(?:'|format \\())(\\S+)");

    private static final String FUNCTIONS = """
            select concat_ws(chr(1), proname, pronamespace = 'pg_catalog'::regnamespace and p.oid < 16384, lanname,
                   provolatile = 'v' and prorettype <> 'trigger'::regtype,
                   coalesce((select extname from pg_depend join pg_extension e on e.oid = refobjid
                             where (classid, objid, deptype) = ('pg_proc'::regclass, p.oid, 'e')), ''),
                   case when aggfnoid is not null then concat(aggtransfn, '() ', aggfinalfn, '()')
                        when p.oid >= 16384 and lanname not in ('c', 'internal') then pg_get_functiondef(p.oid) else '' end)
            from pg_proc p join pg_language l on l.oid = prolang left join pg_aggregate on aggfnoid = p.oid
            where proname = any(?::name[])
               or (proname = any(?::name[]) and pronargs = 1 and proargtypes[0] in (select oid from pg_type where typtype = 'c'))
            order by proname""";

    /** The query for the code that the server runs when a statement names a relation, a type or an operator. */
    private static final String BEHIND_NAMES = """
            with named as (select oid, relname::text, relkind from pg_class where relname = any(?::name[]) and oid >= 16384)
            select relname || chr(1) || pg_get_viewdef(oid) from named where relkind = 'v'
            union all select concat(relname, chr(1), pg_get_expr(polqual, polrelid)) from named join pg_policy on polrelid = named.oid
            union all select typname || chr(1) || pg_get_constraintdef(c.oid) from pg_type t join pg_constraint c on contypid = t.oid
                      where typname = any(?::name[])
            union all select concat(typname, chr(1), castfunc::regproc, '()') from pg_cast join pg_type t on t.oid = casttarget
                      where typname = any(?::name[]) and castfunc >= 16384
            union all select concat(oprname, chr(1), oprcode, '()') from pg_operator where oprname = any(?::name[]) and oid >= 16384""";

    /** The query for the named tables that are foreign, or have a foreign partition or child. */
    private static final String FOREIGN_TABLES = """
            with recursive above_foreign (oid) as (
                select ftrelid from pg_foreign_table
                union select inhparent from pg_inherits join above_foreign on inhrelid = above_foreign.oid)
            select relname from pg_class join above_foreign using (oid) where relname = any(?::name[])""";

    /** How far an effect reaches. */
    public enum Reach {
        /** It ends with the trial, as with a large object, a notification or an advisory lock. */
        TRANSACTION,
        /** It stays after a rollback, as with {@code setval} or a signal to a backend. */
        SERVER,
        /** It may change another server, as with {@code dblink}, or with a foreign table that is only read. */
        BEYOND,
        /** The code cannot be read, as with a volatile function in C, or SQL that is put together at run time. */
        UNKNOWN
    }

    /**
     * One effect.
     *
     * @param cause the function or the command that has it
     * @param through the function, view or table by which the SQL gets there, or empty
     */
    public record Effect(String cause, String through, Reach reach) {
        @Override
        public String toString() {
            return Printable.oneLine(cause + (through.isEmpty() ? "" : " (through " + through + ")"));
        }
    }

    private record Code(String text, String through, boolean isBody) {}

    private final ServerSession session;
    private final Set<Effect> effects = new LinkedHashSet<>();
    private final Set<String> seen = new HashSet<>();
    private final Deque<Code> unread = new ArrayDeque<>();

    private SideEffects(ServerSession session) {
        this.session = session;
    }

    public static List<Effect> of(Collection<String> statements, ServerSession session) {
        SideEffects search = new SideEffects(session);
        statements.forEach(sql -> search.add(sql, "", false));
        while (!search.unread.isEmpty()) {
            search.read(search.unread.remove());
        }
        return List.copyOf(search.effects);
    }

    private void add(String text, String through, boolean isBody) {
        if (seen.add(text)) {
            unread.add(new Code(text, through, isBody));
        }
    }

    private void read(Code code) {
        List<String> tokens = Sql.tokens(code.text).stream()
                .filter(token -> !Tokens.isGap(token))
                .toList();
        String words = tokens.stream()
                .map(token -> isString(token) ? "'" : token.toLowerCase(Locale.ROOT))
                .collect(joining(" "));
        boolean isDynamic = code.isBody && words.matches("(?s).*\\bexecute .*");
        if (isDynamic || words.matches("(?s)(do|create or replace (function|procedure)) .*")) {
            tokens.stream().filter(SideEffects::isString).forEach(string -> add(content(string), code.through, true));
        }
        readCommands(code, words, isDynamic);
        Set<String> names = new TreeSet<>();
        Set<String> called = new TreeSet<>();
        for (int at = 0; at < tokens.size(); at++) {
            String token = tokens.get(at);
            if (token.startsWith("\"") || Character.isLetter(token.charAt(0)) || token.startsWith("_")) {
                String name = token.startsWith("\"") ? content(token) : folded(token);
                // (x).f is another way to write f(x).
                boolean isCall = (at + 1 < tokens.size() && tokens.get(at + 1).equals("("))
                        || (at > 1 && (tokens.get(at - 2) + tokens.get(at - 1)).equals(")."));
                names.add(name);
                called.addAll(isCall ? List.of(name) : List.of());
            }
        }
        if (seen.add("\0" + names + called + operators(code.text))) {
            follow(code, names, called);
        }
    }

    private void readCommands(Code code, String words, boolean isDynamic) {
        COMMAND.matcher(words)
                .results()
                .map(found -> found.group(1))
                .forEach(command -> effects.add(new Effect(
                        command.toUpperCase(Locale.ROOT),
                        code.through,
                        command.matches("notify|lock")
                                ? Reach.TRANSACTION
                                : command.equals("copy") ? Reach.BEYOND : Reach.SERVER)));
        if ((code.isBody && Hazards.liftsGuard(code.text)) || words.matches("(?s).*\\bset_config \\( [^'].*")) {
            effects.add(new Effect("a setting that may lift the read-only guard", code.through, Reach.UNKNOWN));
        }
        if (isDynamic
                && EXECUTE.matcher(words)
                        .results()
                        .anyMatch(variable -> !Pattern.compile("(?:^| )" + Pattern.quote(variable.group(1))
                                        + " (?:\\w+ )?(?:: )?= (?:'|format \\()")
                                .matcher(words)
                                .find())) {
            effects.add(new Effect("EXECUTE of a text that is not known beforehand", code.through, Reach.UNKNOWN));
        }
    }

    private void follow(Code code, Set<String> names, Set<String> called) {
        UnaryOperator<String> through = name -> code.through.isEmpty() ? name : code.through;
        for (String[] function : rows(FUNCTIONS, called, names)) {
            String name = function[0];
            boolean isBuiltIn = function[1].equals("t");
            boolean isVolatile = function[3].equals("t");
            if (HARMLESS_EXTENSIONS.contains(function[4]) || name.equals("pg_stat_statements")) {
                continue;
            }
            add(function[5], through.apply(name), false);
            if (isVolatile && isBuiltIn && !HARMLESS_BUILT_IN.matcher(name).matches()) {
                effects.add(new Effect(name, code.through, reachOfBuiltIn(name)));
            } else if (isVolatile && !isBuiltIn && !function[2].matches("sql|plpgsql")) {
                effects.add(new Effect(
                        name,
                        code.through,
                        name.startsWith("dblink")
                                ? Reach.BEYOND
                                : name.endsWith("_reset") ? Reach.SERVER : Reach.UNKNOWN));
            }
        }
        rows(BEHIND_NAMES, names, names, names, operators(code.text))
                .forEach(row -> add(row[1], through.apply(row[0]), false));
        rows(FOREIGN_TABLES, names)
                .forEach(row -> effects.add(new Effect("the foreign rows of " + row[0], code.through, Reach.BEYOND)));
    }

    /** PostgreSQL folds only the ASCII letters of a name. */
    private static String folded(String name) {
        return Pattern.compile("[A-Z]+")
                .matcher(name)
                .replaceAll(letters -> letters.group().toLowerCase(Locale.ROOT));
    }

    private static Reach reachOfBuiltIn(String name) {
        if (name.equals("lo_export")) {
            return Reach.BEYOND;
        }
        // These run a query that they are given as text.
        if (name.matches("(query|cursor)_to_xml\\w*|ts_(stat|rewrite)")) {
            return Reach.UNKNOWN;
        }
        return name.matches("lo_\\w+|lowrite|pg_notify|\\w+_advisory_\\w+") ? Reach.TRANSACTION : Reach.SERVER;
    }

    private List<String[]> rows(String sql, Set<?>... lists) {
        Object[] arrays = Arrays.stream(lists)
                .map(list -> list.stream().map(Object::toString).toArray(String[]::new))
                .toArray();
        return session.query(sql, arrays).stream()
                .map(row -> row.split("\1", -1))
                .toList();
    }

    private static Set<String> operators(String text) {
        return Pattern.compile("[-+*/<>=~!@#%^&|`?]+")
                .matcher(text.replace("??", "?"))
                .results()
                .map(MatchResult::group)
                .collect(Collectors.toCollection(TreeSet::new));
    }

    private static boolean isString(String token) {
        return token.length() > 1 && (token.endsWith("'") || (token.startsWith("$") && token.endsWith("$")));
    }

    private static String content(String quoted) {
        if (quoted.startsWith("$")) {
            int tag = quoted.indexOf('$', 1) + 1;
            return quoted.substring(tag, quoted.length() - tag);
        }
        String quote = quoted.substring(quoted.length() - 1);
        return quoted.length() < 2
                ? ""
                : quoted.substring(quoted.indexOf(quote) + 1, quoted.length() - 1)
                        .replace(quote + quote, quote);
    }
}
