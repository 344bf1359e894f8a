package dev.pgduel.runner.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    @Test
    void theRowsComeBackWithoutFiringTriggersAndSequencesGoOn() {
        try (PrivateServer server = PrivateServer.start();
                ServerSession session = ServerSession.open(server.database())) {
            session.execute("""
                    create table "Parent" (id int generated always as identity primary key, "a b" int, twice int generated always as (2 * id) stored);
                    create table child (parent int references "Parent", day int) partition by range (day);
                    create table early partition of child for values from (0) to (10);
                    insert into "Parent" ("a b") values (5), (6); insert into child values (1, 1);
                    create function fail() returns trigger language plpgsql as 'begin raise exception ''fired''; end';
                    create trigger fail after insert on early for each row execute function fail()""");
            try (Snapshot snapshot = new Snapshot(server.database(), line -> {})) {
                session.execute(
                        "delete from child; update \"Parent\" set \"a b\" = 0; insert into \"Parent\" default values");

                snapshot.restore();
            }

            assertThat(session.query("select p::text from \"Parent\" p union all select c::text from child c"))
                    .containsExactlyInAnyOrder("(1,5,2)", "(2,6,4)", "(1,1)");
            assertThat(session.number("insert into \"Parent\" default values returning id"))
                    .isEqualTo(4);
        }
    }

    /** The foreign tables have no server behind them, so any statement that touched one would fail. */
    @Test
    void foreignPartitionsAndChildrenAreLeftAlone() {
        try (PrivateServer server = PrivateServer.start();
                ServerSession session = ServerSession.open(server.database())) {
            session.execute("""
                    create extension postgres_fdw; create server far foreign data wrapper postgres_fdw;
                    create table events (day int) partition by list (day);
                    create table recent partition of events for values in (1);
                    create foreign table archived partition of events for values in (0) server far;
                    create table parent (day int); create foreign table child () inherits (parent) server far;
                    insert into recent values (1); insert into parent values (2)""");
            try (Snapshot snapshot = new Snapshot(server.database(), line -> {})) {
                session.execute("insert into recent values (1); delete from only parent");

                snapshot.restore();
            }

            assertThat(session.query("table recent union all table only parent"))
                    .containsExactly("1", "2");
        }
    }
}
