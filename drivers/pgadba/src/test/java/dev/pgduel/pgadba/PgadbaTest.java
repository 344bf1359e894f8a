package dev.pgduel.pgadba;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Driver;
import dev.pgduel.tck.DriverKit;
import dev.pgduel.testbed.PostgresDownload;
import dev.pgduel.testbed.PrivateServer;
import dev.pgduel.testbed.ServerSession;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PgadbaTest extends DriverKit {
    @Override
    protected Driver driver() {
        return new PgadbaDriver();
    }

    @Override
    protected int shippedPool() {
        return 1;
    }

    @Override
    protected Optional<String> serverRelease() {
        return Optional.of("13.22.0");
    }

    @Override
    protected Map<String, String> knownFailures() {
        return Map.of(
                // It would send an empty value as NULL, so the adapter refuses that.
                "echoesTheEmptyString",
                "cannot send an empty value",
                // It sends no time zone at login, and breaks off when a session's zone changes.
                "takesTheSessionsTimeZoneOrElseTheJvmsAndNeverTheServers",
                "time zone",
                // It misreads every column that follows a NULL.
                "decodesEveryColumnOfEveryRow",
                "values=[1, row 1, null, null,");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void refusesAServerThatIsTooNewWithoutWaitingForItsDeadline(boolean scram) throws IOException {
        try (PrivateServer current =
                        PrivateServer.start(PostgresDownload.fetch(PostgresDownload.DEFAULT_RELEASE), Map.of());
                ServerSession admin = ServerSession.open(current.database())) {
            if (!scram) {
                Files.writeString(current.data().resolve("pg_hba.conf"), "host all all 127.0.0.1/32 trust\n");
                admin.query("select pg_reload_conf(), pg_sleep(0.2)");
            }
            assertThatThrownBy(() -> driver().open(current.database(), options().withDeadline(Duration.ofHours(1))))
                    .isInstanceOf(BadInputException.class)
                    .hasMessageContainingAll("too new", "--pg-version");
        }
    }
}
