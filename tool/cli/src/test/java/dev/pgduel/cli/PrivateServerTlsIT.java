package dev.pgduel.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.api.Settings;
import dev.pgduel.api.SslMode;
import dev.pgduel.runner.scenario.ServerChoice;
import dev.pgduel.runner.server.Postgres;
import org.junit.jupiter.api.Test;

class PrivateServerTlsIT {
    /** A refused request leaves Vert.x with a socket that the server closes during the measured turns. */
    @Test
    void noContenderAsksAPrivateServerForTls() {
        try (Postgres postgres = Postgres.open(new ServerChoice(null, null, null, null), Settings.EQUAL, 1)) {
            assertThat(postgres.access().database().sslMode(Settings.EQUAL)).isEqualTo(SslMode.DISABLE);
        }
    }
}
