package dev.pgduel.tck;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Client;
import dev.pgduel.api.DatabaseException;
import dev.pgduel.api.Query;
import dev.pgduel.api.Rows;
import dev.pgduel.api.Sql;
import dev.pgduel.api.SteppedTransaction;
import dev.pgduel.api.SteppedTransaction.End;
import dev.pgduel.api.SteppedTransaction.Isolation;
import dev.pgduel.api.SteppedTransaction.Mode;
import dev.pgduel.api.SteppedTransaction.Pause;
import dev.pgduel.api.SteppedTransaction.Send;
import dev.pgduel.testbed.ServerSession;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Checks every step of a {@link SteppedTransaction}, on a client with one connection. */
final class StepChecks {
    private static final Query.Statement MODE = Query.Statement.of(
            "select current_setting('transaction_isolation') || ' ' || current_setting('transaction_read_only')");
    private static final String INSERT = "insert into steps values ($1)";

    private StepChecks() {}

    /** Options hold for their transaction and no longer, and never lift the session's read-only mode. */
    static void options(Client client, boolean isGuarded) {
        for (Isolation isolation : Isolation.values()) {
            for (boolean readOnly : List.of(true, false)) {
                assertThat(client.callSteps(
                                        SteppedTransaction.of(new Mode(isolation, readOnly), send(MODE), End.COMMIT))
                                .get(0, 0))
                        .isEqualTo((isolation == Isolation.DEFAULT
                                        ? "read committed"
                                        : isolation.sql().toLowerCase(Locale.ROOT))
                                + (readOnly || isGuarded ? " on" : " off"));
                assertThat(client.call(new Query.Transaction(List.of(MODE))).get(0, 0))
                        .isEqualTo("read committed " + (isGuarded ? "on" : "off"));
            }
        }
    }

    static void steps(Client client, ServerSession admin) {
        admin.execute("create table steps (id int primary key)");
        Query batch = new Query.Batch(Sql.parse(INSERT), List.of(List.of(1), List.of(2)));
        assertThat(play(client, send(batch), End.ROLLBACK).count()).isEqualTo(2);
        assertThat(play(client, End.COMMIT).count()).isZero();
        assertThatThrownBy(() -> play(
                        client, send(batch, Query.Statement.of(INSERT, 2), Query.Statement.of(INSERT, 9)), End.COMMIT))
                .hasFieldOrPropertyWithValue("reason", "23505");
        assertThat(admin.number("select count(*) from steps")).isZero();

        Rows last = play(
                client,
                send(batch, Query.Statement.of("savepoint a"), Query.Statement.of(INSERT, 3)),
                send(Query.Statement.of("rollback to a")),
                new Pause(Duration.ofMillis(50)),
                send(
                        Query.Statement.of(
                                "declare c cursor for select count(*) || ' ' || (clock_timestamp() - now() >= '50 ms') from steps")),
                send(Query.Statement.of("fetch 1 from c")),
                End.COMMIT);
        assertThat(last.get(0, 0)).isEqualTo("2 true");
        assertThat(admin.query("select id from steps order by 1")).containsExactly("1", "2");

        Query withKeys = new Query.Batch(Sql.parse(INSERT + " returning id + 10"), List.of(List.of(7), List.of(8)));
        assertThat(client.call(withKeys)).isEqualTo(new Rows(2, List.of(17, 18)));
    }

    /** A step may use the reply before it, or give up, which rolls the transaction back. */
    static void replies(Client client, ServerSession admin) {
        admin.execute("create table orders (id int generated always as identity (start 41), parent int)");
        assertThat(client.playsSteps()).isTrue();
        assertThat(client.callSteps(new Order(false)).get(0, 0)).isEqualTo(41);
        assertThatThrownBy(() -> client.callSteps(new Order(true))).hasFieldOrPropertyWithValue("reason", "P0002");
        assertThat(admin.query("select id from orders order by 1")).containsExactly("41", "42");
    }

    /** Inserts a row, and then a child that refers to it. */
    private static final class Order implements SteppedTransaction {
        private final boolean givesUp;
        private final List<Rows> replies = new ArrayList<>();

        Order(boolean givesUp) {
            this.givesUp = givesUp;
        }

        @Override
        public Mode mode() {
            return Mode.DEFAULT;
        }

        @Override
        public Step next() {
            if (replies.isEmpty()) {
                return send(Query.Statement.of("insert into orders default values returning id"));
            }
            if (givesUp) {
                throw new DatabaseException("P0002", "The caller gives up", null);
            }
            return replies.size() == 1
                    ? send(Query.Statement.of(
                            "insert into orders (parent) values ($1) returning parent", reply().get(0, 0)))
                    : End.COMMIT;
        }

        @Override
        public void took(Rows reply) {
            replies.add(reply);
        }

        @Override
        public Rows reply() {
            return replies.get(replies.size() - 1);
        }
    }

    private static Send send(Query... queries) {
        return new Send(List.of(queries));
    }

    private static Rows play(Client client, SteppedTransaction.Step... steps) {
        return client.callSteps(SteppedTransaction.of(Mode.DEFAULT, steps));
    }
}
