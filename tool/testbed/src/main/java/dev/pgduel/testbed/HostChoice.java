package dev.pgduel.testbed;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Database;
import dev.pgduel.api.DatabaseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;

/** Finds the one server that a connection string with several hosts selects, by the rules of libpq, pgjdbc and r2dbc. */
public final class HostChoice {
    private HostChoice() {}

    /** A server's role, as it reports it. */
    private record State(Database database, boolean standby, boolean readOnly) {}

    /** The target is a setting such as {@code targetServerType=primary}, or empty for the first host that answers. */
    public static Database of(List<Database> hosts, String target) {
        String value = target.replaceFirst(".*?=", "").toLowerCase(Locale.ROOT).replaceAll("[-_]", "");
        // libpq's primary is a server that is not in recovery. To the Java drivers it is one that takes writes.
        boolean libpq = target.toLowerCase(Locale.ROOT).startsWith("target_session_attrs");
        Predicate<State> wanted = switch (value.replaceFirst("^prefer(?=.)", "")) {
            case "", "any" -> state -> true;
            case "primary", "master" -> state -> libpq ? !state.standby : !state.readOnly;
            case "readwrite" -> state -> !state.readOnly;
            case "readonly", "secondary", "slave" -> State::readOnly;
            case "standby" -> State::standby;
            default ->
                throw new BadInputException("Cannot choose a host by " + target
                        + ". Give primary, secondary, standby, read-write, read-only or any.");
        };
        List<State> answered = new ArrayList<>();
        List<String> found = new ArrayList<>();
        for (Database host : hosts) {
            try (ServerSession session = ServerSession.open(host)) {
                State state = new State(
                        host,
                        session.number("select pg_is_in_recovery()::int") == 1,
                        session.setting("transaction_read_only").equals("on"));
                if (wanted.test(state)) {
                    return host;
                }
                answered.add(state);
                found.add(host.address()
                        + (state.standby ? " is a standby." : state.readOnly ? " is read-only." : " takes writes."));
            } catch (DatabaseException e) {
                found.add(String.valueOf(e.getMessage()));
            }
        }
        if (value.startsWith("prefer") && !answered.isEmpty()) {
            return answered.get(0).database;
        }
        throw new BadInputException("No host of --db " + (target.isEmpty() ? "can be reached" : "suits " + target)
                + ". Correct the URL, or name one host.\n" + String.join("\n", found));
    }
}
