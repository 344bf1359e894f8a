package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Database;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A server that the user's SQL names, and that pgduel was not given, must stay as it is. */
class OtherServerIT {
    private static PrivateServer other;
    private static ServerSession there;
    private static String foreignServer;

    @TempDir
    Path folder;

    private long connectionsBefore;

    /** The other server asks for no password, so nothing but pgduel's own guards keeps a connection out. */
    @BeforeAll
    static void start() throws IOException {
        other = PrivateServer.start(PostgresBinaries.find(null), Map.of("log_connections", "on"));
        there = ServerSession.open(other.database());
        Files.writeString(other.data().resolve("pg_hba.conf"), "host all all 127.0.0.1/32 trust\n");
        there.execute("""
                select pg_reload_conf();
                create table audit (n int);
                create function noted() returns int language sql as 'insert into public.audit values (0) returning n';
                create view noting as select noted() as n""");
        foreignServer = """
                create extension postgres_fdw;
                create server elsewhere foreign data wrapper postgres_fdw options (host '127.0.0.1', port '%d', dbname 'postgres');
                create user mapping for public server elsewhere options (user 'pgduel');
                """.formatted(other.database().port());
    }

    @AfterAll
    static void stop() {
        there.close();
        other.close();
    }

    @BeforeEach
    void fill() throws IOException {
        there.execute("truncate audit; insert into audit select generate_series(1, 500)");
        connectionsBefore = connections();
    }

    private static long connections() throws IOException {
        return Files.readAllLines(other.log()).stream()
                .filter(line -> line.contains("connection received"))
                .count();
    }

    private static long rows() {
        return there.number("select count(*) from audit");
    }

    private void assertNeverReached() throws IOException {
        assertThat(rows()).isEqualTo(500);
        assertThat(connections()).isEqualTo(connectionsBefore);
    }

    @Test
    void aTriggerOfAPrivateSetUpCannotWriteToAForeignTable() throws IOException {
        Files.writeString(folder.resolve("dump.sql"), foreignServer + """
                create foreign table audit (n int) server elsewhere;
                create table note (id serial);
                create function to_audit() returns trigger language plpgsql as $$begin insert into audit values (new.id); return new; end$$;
                create trigger audited after insert on note for each row execute function to_audit();""");

        assertThat(InProcess.run(
                                folder,
                                2,
                                "explain --allow-writes --setup @./dump.sql",
                                "--sql",
                                "insert into note default values")
                        .err())
                .contains("The private server connects to no other server");
        assertNeverReached();
    }

    @Test
    @Tag("slow")
    void puttingTheRowsBackLeavesAForeignPartitionAlone() throws IOException {
        Files.writeString(folder.resolve("dump.sql"), foreignServer + """
                create table events (n int) partition by range (n);
                create foreign table audit partition of events for values from (0) to (1000) server elsewhere;
                create table recent partition of events for values from (1000) to (2000);""");

        InProcess.run(
                folder,
                0,
                "jmh --quick --contender pgjdbc --threads 2 --allow-writes --setup @./dump.sql",
                "--sql",
                "insert into events values (1000)");
        assertNeverReached();
    }

    @Test
    void noWayOfConnectingLeavesThePrivateServer() throws IOException {
        String address = "host=127.0.0.1 user=pgduel dbname=postgres port="
                + other.database().port();
        try (PrivateServer server = PrivateServer.start();
                ServerSession session = ServerSession.open(server.database())) {
            session.execute("create extension dblink");
            for (String sql : List.of(
                    "select dblink_exec('%s', 'truncate audit')",
                    "select dblink_exec('service=mine %s', 'truncate audit')",
                    "select dblink_exec('%s service=', 'truncate audit')",
                    "create subscription s connection '%s' publication p")) {
                assertThatThrownBy(() -> session.execute(sql.formatted(address)))
                        .hasMessageContaining("definition of service");
            }
        }
        assertNeverReached();
    }

    @Test
    void readingAForeignTableOnTheUsersServerNeedsPermission() throws IOException {
        Database database = SharedServer.newDatabase();
        try (ServerSession session = ServerSession.open(database)) {
            session.execute(foreignServer + """
                    create extension tablefunc;
                    create table parted (n int) partition by list (n);
                    create foreign table noting partition of parted default server elsewhere;
                    create view seen as table parted;
                    create function peek() returns int language sql stable as 'select n from seen'""");
        }
        String explain = "explain --contender pgjdbc --threads 1 --db " + InProcess.url(database);

        for (String sql : List.of("table noting", "table parted", "table seen", "select peek()")) {
            assertThat(InProcess.run(folder, 2, explain, "--sql", sql).err())
                    .contains("the foreign rows of", "Give --allow-writes");
        }
        assertNeverReached();

        // Only the trial finds a table that is named inside a string, and its rollback reaches the other server too.
        String hidden = "select * from crosstab('select 1, 1, n from noting') as t(a int, b int)";
        assertThat(InProcess.run(folder, 2, explain, "--sql", hidden).err()).contains("the foreign table noting");
        assertThat(rows()).isEqualTo(500);

        InProcess.run(folder, 0, explain + " --allow-writes", "--sql", "table noting");
        assertThat(rows()).isGreaterThan(500);
    }
}
