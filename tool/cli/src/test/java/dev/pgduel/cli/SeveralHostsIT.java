package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.Database;
import dev.pgduel.cli.options.ServerOptions;
import dev.pgduel.results.store.Warning;
import dev.pgduel.testbed.Ports;
import dev.pgduel.testbed.PostgresBinaries;
import dev.pgduel.testbed.PrivateServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SeveralHostsIT {
    @Test
    void aUrlWithSeveralHostsGivesTheOneServerThatItSelects() throws IOException {
        try (PrivateServer readOnly = PrivateServer.start(
                        PostgresBinaries.find(null), Map.of("default_transaction_read_only", "on"));
                PrivateServer primary = PrivateServer.start(PostgresBinaries.find(null), Map.of())) {
            int closed = Ports.free();
            Database first = readOnly.database();
            Database second = primary.database();
            Path passwords = Files.createTempFile("pgduel", ".pgpass");
            passwords.toFile().deleteOnExit();
            Files.write(
                    passwords,
                    Stream.of(first, second)
                            .map(each -> "*:" + each.port() + ":*:*:"
                                    + each.password().reveal())
                            .toList());
            String hosts = "127.0.0.1:" + closed + "," + first.address() + "," + second.address();
            String rest = "/postgres?user=" + first.user() + "&passfile=" + passwords;
            Map<String, Database> selected = Map.of(
                    "jdbc:postgresql://" + hosts + rest, first,
                    "jdbc:postgresql://" + hosts + rest + "&targetServerType=primary", second,
                    "jdbc:postgresql://" + hosts + rest + "&targetServerType=preferSecondary", first,
                    "postgres://" + hosts + rest + "&target_session_attrs=read-write", second,
                    "r2dbc:postgresql:failover://" + hosts + rest + "&targetServerType=primary", second);

            assertThat(selected).allSatisfy((url, server) -> {
                List<Warning> said = new ArrayList<>();
                assertThat(ServerOptions.existing(url, said::add).database().port())
                        .as(url)
                        .isEqualTo(server.port());
                assertThat(said)
                        .extracting(Warning::message)
                        .singleElement()
                        .asString()
                        .startsWith("Of the 3 hosts of --db, " + server.address());
            });
            assertThatThrownBy(() -> ServerOptions.existing(
                            "postgres://" + hosts + rest + "&target_session_attrs=standby", warning -> {}))
                    .hasMessageContainingAll(
                            "No host of --db suits",
                            first.address() + " is read-only",
                            second.address() + " takes writes");
        }
    }
}
