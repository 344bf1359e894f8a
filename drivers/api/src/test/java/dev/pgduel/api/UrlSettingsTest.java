package dev.pgduel.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** URLs as hosting consoles and Spring files give them. */
class UrlSettingsTest {
    @TempDir
    Path home;

    private Database parse(String text, String... variables) {
        Map<String, String> environment =
                new HashMap<>(Map.of("HOME", home.toString(), "PGSYSCONFDIR", home.toString()));
        for (int i = 0; i < variables.length; i += 2) {
            environment.put(variables[i], variables[i + 1]);
        }
        return Database.parse(text, environment);
    }

    @Test
    void aLibrarysOwnSettingGoesToThatLibraryAndAHarmlessOneIsNamed() {
        UrlSettings spring = UrlSettings.of(
                "jdbc:postgresql://h/d?prepareThreshold=0&reWriteBatchedInserts=true&tcpKeepAlive=true&ApplicationName=shop");
        UrlSettings console = UrlSettings.of("postgres://h/d?pgbouncer=true&channel_binding=prefer&prepareThreshold=0");

        assertThat(spring.byDriver())
                .isEqualTo(Map.of(
                        "pgjdbc",
                        Map.of("prepareThreshold", "0", "reWriteBatchedInserts", "true", "tcpKeepAlive", "true")));
        assertThat(spring.unused()).containsExactly("ApplicationName");
        assertThat(console.byDriver()).isEqualTo(Map.of("pgjdbc", Map.of("prepareThreshold", "0")));
        assertThat(console.unused()).containsExactly("channel_binding", "pgbouncer");
        assertThat(UrlSettings.of("r2dbc:pool:postgresql://h/d?maxSize=4").byDriver())
                .isEqualTo(Map.of("r2dbc", Map.of("maxSize", "4")));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        postgres://h/d?channel_binding=require                | sslrootcert=system
        jdbc:postgresql://h/d?channelBinding=require          | sslrootcert=system
        postgres://h/d?gssencmode=require                     | no demand for security
        postgres://h/d?require_auth=scram-sha-256             | no demand for security
        postgres://h/d?ssl_min_protocol_version=TLSv1.3       | no demand for security
        jdbc:postgresql://h/d?sslcert=me.crt                  | no demand for security
        jdbc:postgresql://h/d?sslfactory=com.example.Pinning  | no demand for security
        jdbc:postgresql://h/d?sslmod=require                  | Did you mean "sslmode"
        postgres://h/d?sslrootcert=system&sslmode=require     | only sslmode=verify-full
            postgres://h/d?ssl=require                            | Write sslmode=require
            jdbc:postgresql://h/d?ssl=1                           | Write sslmode=require
            postgres://h/d?ssl=                                   | Write sslmode=require
            postgres://h/d?sslmode=prefer&ssl=true                | ssl demands TLS
            r2dbcs:postgresql://h/d?sslMode=disable               | ssl demands TLS
            postgres://h/d?sslmode=disable&requiressl=1           | requiressl demands TLS
            postgres://h/d?sslmode=allow&sslnegotiation=direct    | sslnegotiation demands TLS
        """)
    void aDemandForSecurityIsRefusedAndNeverDropped(String url, String cause) {
        assertThatThrownBy(() -> parse(url))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aDemandInAVariableCountsToo() {
        assertThatThrownBy(() -> parse("postgres://h/d", "PGCHANNELBINDING", "require"))
                .hasMessageContaining("channel binding");
        assertThat(parse("postgres://h/d", "PGREQUIRESSL", "1").sslMode()).isEqualTo(SslMode.REQUIRE);
    }

    @Test
    void tlsMeansWhatItDoesToTheUrlsOwnLibrary() throws IOException {
        Path roots = Files.writeString(
                Files.createDirectory(home.resolve(".postgresql")).resolve("root.crt"), "");

        assertThat(parse("postgres://h/d?sslrootcert=system", "SSL_CERT_FILE", roots.toString()))
                .extracting("sslMode", "rootCertificate")
                .containsExactly(SslMode.VERIFY_FULL, roots);
        assertThat(parse("jdbc:postgresql://h/d?ssl=true&sslfactory=org.postgresql.ssl.NonValidatingFactory")
                        .sslMode())
                .isEqualTo(SslMode.REQUIRE);
        assertThat(parse("jdbc:postgresql://h/d?ssl").sslMode()).isEqualTo(SslMode.VERIFY_FULL);
        assertThat(parse("postgres://h/d?ssl=true").sslMode()).isEqualTo(SslMode.VERIFY_FULL);
        assertThat(UrlSettings.of("postgres://h/d?ssl=true").isStricterThanLibpq())
                .isTrue();
        assertThat(UrlSettings.of("jdbc:postgresql://h/d?ssl=true").isStricterThanLibpq())
                .isFalse();
    }

    @Test
    void aJdbcUrlIsReadAsPgjdbcReadsIt() {
        assertThat(parse("jdbc:postgresql:shop?user=a+b"))
                .extracting("host", "name", "user")
                .containsExactly("localhost", "shop", "a b");
        assertThat(parse("postgres://h/d?user=a+b").user()).isEqualTo("a+b");
    }

    @Test
    void aServiceStandsBetweenTheStringAndTheVariables() throws IOException {
        Files.writeString(
                home.resolve(".pg_service.conf"),
                "\uFEFF# ours\r\n[other]\r\nhost=no\r\n[shop]\r\nhost=db\r\nport = 6432\r\n\r\nuser=app\r\n[later]\r\ndbname=no\r\n");

        assertThat(parse("user=ann", "PGSERVICE", "shop", "PGPORT", "1", "PGDATABASE", "d")
                        .url())
                .isEqualTo("postgres://ann@db:6432/d");
        assertThatThrownBy(() -> parse("service=shoq")).hasMessageContaining("no service \"shoq\"");
    }

    @ParameterizedTest
    @CsvSource({
        "PGSSLCERT, me.crt",
        "PGSSLKEY, me.key",
        "PGSSLCRL, a.crl",
        "PGSSLCRLDIR, lists",
        "PGSSLCERTMODE, require",
        "PGSSLMAXPROTOCOLVERSION, TLSv1.2"
    })
    void aVariableThatNotEveryDriverCanMeetIsRefused(String variable, String value) {
        assertThatThrownBy(() -> parse("postgres://h/d", variable, value))
                .hasMessageContaining("no demand for security");
    }

    @Test
    void everyOtherSpellingOfADemandForTlsIsMet() throws IOException {
        Files.writeString(home.resolve(".pg_service.conf"), "[shop]\nssl=true\n");

        assertThat(parse("jdbc:postgresql://h/d?ssl=").sslMode()).isEqualTo(SslMode.VERIFY_FULL);
        assertThat(parse("service=shop").sslMode()).isEqualTo(SslMode.VERIFY_FULL);
        assertThat(parse("postgres://h/d?sslmode=", "PGSSLMODE", "require").sslMode())
                .isEqualTo(SslMode.REQUIRE);
        assertThat(parse("postgres://h/d", "PGSSLNEGOTIATION", "direct").sslMode())
                .isEqualTo(SslMode.REQUIRE);
        assertThat(parse("postgres://h/d", "PGSSLCERTMODE", "disable").sslMode())
                .isNull();
    }

    @Test
    void theTimeZoneIsOneSettingInEverySpelling() {
        assertThat(List.of(
                        parse("jdbc:postgresql://h/d?TimeZone=Asia/Tokyo"),
                        parse("postgres://h/d?options=-c%20timezone%3DAsia/Tokyo"),
                        parse("postgres://h/d", "PGTZ", "Asia/Tokyo")))
                .allMatch(database -> database.session().equals(Map.of("TimeZone", "Asia/Tokyo")));
    }
}
