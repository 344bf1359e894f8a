package dev.pgduel.workload.script;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SideEffectsTest {
    private static PrivateServer server;
    private static ServerSession session;

    @BeforeAll
    static void start() {
        server = PrivateServer.start();
        session = ServerSession.open(server.database());
        session.execute("""
                create extension dblink; create extension pgcrypto;
                create table t (id int, load int); create table guarded (id int);
                create function tell(i int) returns boolean language plpgsql stable as $$ begin notify jobs; return true; end $$;
                create function outer_one(i int) returns boolean language sql as 'select tell(i)';
                create function "Row"(t) returns int language sql as 'select lo_unlink(1)';
                create view v as select pg_cancel_backend(id) from t;
                create policy p on guarded using (tell(id));
                create operator ### (rightarg = int, function = tell);
                create domain told as int check (tell(value));
                create foreign data wrapper nothing; create server far foreign data wrapper nothing;
                create table parted (id int) partition by list (id);
                create foreign table away partition of parted for values in (1) server far;
                create view over_parted as table parted;
                create function Übergeben() returns boolean language sql as 'select tell(1)';
                create function built() returns void language plpgsql as $$ begin execute format('select %s', 'pg_stat_reset()'); end $$;
                create function given(q text) returns void language plpgsql as $$ begin execute q; end $$;
                create function lifts() returns text language sql as $$ select set_config('default_transaction_read_only', 'off', false) $$;
                create function harmless(name text) returns bigint language plpgsql as $$
                    declare n bigint; q text := 'select count(*) from ' || name; -- not pg_notify(
                    begin if n > 0 then n := harmless(name); end if; execute q into n; return n + random(); end $$""");
    }

    @AfterAll
    static void stop() {
        session.close();
        server.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            select LO_UNLINK /* x */ (1)                     | lo_unlink                           | TRANSACTION
            select pg_catalog."lo_put"(1, 0, '')             | lo_put                              | TRANSACTION
            select (1::oid).lo_unlink                        | lo_unlink                           | TRANSACTION
            notify jobs, 'x'                                 | NOTIFY                              | TRANSACTION
            lock table t                                     | LOCK                                | TRANSACTION
            do $$ begin perform pg_notify('a', 'b'); end $$  | pg_notify                           | TRANSACTION
            select outer_one(1)                              | NOTIFY (through outer_one)          | TRANSACTION
            select t."Row" from t                            | lo_unlink (through Row)             | TRANSACTION
            select * from guarded                            | NOTIFY (through guarded)            | TRANSACTION
            select ### 1                                     | NOTIFY (through ###)                | TRANSACTION
            select 1::told                                   | NOTIFY (through told)               | TRANSACTION
            select * from v                                  | pg_cancel_backend (through v)       | SERVER
            select pg_terminate_backend(1)                   | pg_terminate_backend                | SERVER
            select pg_switch_wal()                           | pg_switch_wal                       | SERVER
            select built()                                   | pg_stat_reset (through built)       | SERVER
            analyze t                                        | ANALYZE                             | SERVER
            checkpoint                                       | CHECKPOINT                          | SERVER
            select dblink_exec('x', 'y')                     | dblink_exec                         | BEYOND
            select * from away                               | the foreign rows of away            | BEYOND
            select * from over_parted                        | the foreign rows of parted (through | BEYOND
            select pg_try_advisory_xact_lock_shared(1)       | pg_try_advisory_xact_lock_shared    | TRANSACTION
            select Übergeben()                               | NOTIFY (through Übergeben)          | TRANSACTION
            select given('select 1')                         | EXECUTE of a text                   | UNKNOWN
            select lifts()                                   | a setting that may lift             | UNKNOWN
            select query_to_xml('select 1', true, true, '')  | query_to_xml                        | UNKNOWN
            """)
    void anEffectIsFoundWhereverItHides(String sql, String effect, SideEffects.Reach reach) {
        List<SideEffects.Effect> found = SideEffects.of(List.of(sql), session);
        assertThat(found)
                .singleElement()
                .returns(reach, SideEffects.Effect::reach)
                .asString()
                .startsWith(effect);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select harmless('t'), random(), clock_timestamp(), pg_sleep(0), gen_salt('bf'), lo_get(1), pg_relation_size('t')",
                "select 'lo_unlink(1)', case when id = 1 then load else 0 end from t -- pg_notify('a', 'b')",
                "select * from t for update",
                "select set_config('app.tenant', $1, true)",
                "explain analyze select * from pg_stat_activity"
            })
    void whatOnlyReadsHasNone(String sql) {
        assertThat(SideEffects.of(List.of(sql), session)).isEmpty();
    }
}
