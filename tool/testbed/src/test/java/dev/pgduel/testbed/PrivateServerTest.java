package dev.pgduel.testbed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import dev.pgduel.api.BadInputException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PrivateServerTest {
    @Test
    void eachServerIsItsOwnDurableAndLocked() {
        ProcessHandle postmaster;
        Path log;
        try (PrivateServer one = PrivateServer.start();
                PrivateServer two = PrivateServer.start(PostgresBinaries.find(null), Map.of("max_connections", "123"));
                ServerSession session = ServerSession.open(two.database())) {
            assertThat(one.database().port()).isNotEqualTo(two.database().port());
            assertThat(session.settings())
                    .contains(entry("fsync", "on"), entry("synchronous_commit", "on"), entry("max_connections", "123"));
            assertThat(session.setting("listen_addresses")).isEqualTo("127.0.0.1");
            assertThatThrownBy(() -> ServerSession.open(
                            one.database().withLogin("pgduel", two.database().password())))
                    .hasFieldOrPropertyWithValue("reason", "28P01");
            postmaster = one.process();
            log = one.log();
        }
        assertThat(postmaster.isAlive()).isFalse();
        assertThat(log.getParent()).doesNotExist();
    }

    @Test
    void runsTheBinariesFromMavenCentral() {
        try (PrivateServer server =
                        PrivateServer.start(PostgresDownload.fetch(PostgresDownload.DEFAULT_RELEASE), Map.of());
                ServerSession session = ServerSession.open(server.database())) {
            assertThat(session.setting("server_version")).isEqualTo("18.6");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "Linux, amd64, linux-amd64",
        "Linux, aarch64, linux-arm64v8",
        "Mac OS X, x86_64, darwin-amd64",
        "Mac OS X, aarch64, darwin-arm64v8"
    })
    void namesEachPlatformAsItIsPublished(String os, String architecture, String published) {
        assertThat(PostgresDownload.platform(os, architecture)).isEqualTo(published);
    }

    @Test
    void refusesAFolderWithNoServer(@TempDir Path empty) {
        assertThatThrownBy(() -> PostgresBinaries.find(empty)).hasMessageContainingAll(empty.toString(), "--pg-bin");
    }

    @Test
    void aReleaseMayBeNamedInPart() {
        assertThat(Stream.of("13", "10.5", "10.5.0-1").map(PostgresDownload::range))
                .containsExactly("[13,14)", "[10.5,10.6)", "10.5.0-1");
        assertThatThrownBy(() -> PostgresDownload.fetch("../9.6"))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("from 10 on");
    }
}
