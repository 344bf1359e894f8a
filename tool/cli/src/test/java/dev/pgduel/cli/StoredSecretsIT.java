package dev.pgduel.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stored run holds nothing of a set-up, and no value from a log. Each secret here starts with "canary". */
class StoredSecretsIT {
    private static final String SECRET_FUNCTION =
            "create function remote() returns text language sql as $$ select 'user=etl password=canary' $$";

    @TempDir
    Path folder;

    private void assertNoSecretIsStored() {
        assertThat(FileUtils.listFiles(folder.resolve("run").toFile(), null, true))
                .isNotEmpty()
                .allSatisfy(file -> assertThat(file).content(ISO_8859_1).doesNotContain("canary"));
    }

    @Test
    void aSetUpInAFileIsNamedAndNotCopied() throws IOException {
        Files.writeString(folder.resolve("functions.sql"), SECRET_FUNCTION);

        InProcess.run(
                folder,
                0,
                "explain --contender pgjdbc --setup @./functions.sql --out ./run" + SharedServer.option()
                        + " --allow-writes");

        assertNoSecretIsStored();
        assertThat(folder.resolve("run/scenario.yaml")).content().contains("functions.sql");
    }

    @ParameterizedTest
    @ValueSource(strings = {"explain --contender pgjdbc", "sustain --rows 100"})
    void aSetUpThatWasGivenAsTextMustBeGivenAgain(String command) throws IOException {
        InProcess.run(
                folder, 0, command + " --allow-writes --out ./run" + SharedServer.option(), "--setup", SECRET_FUNCTION);

        assertNoSecretIsStored();
        assertThat(InProcess.run(folder, 2, command + " --scenario ./run").err())
                .contains("Give --setup again");
    }

    @ParameterizedTest
    @ValueSource(strings = {"jmh --contender pgjdbc --contender vertx", "http --rate 200 --contender vertx"})
    @Tag("slow")
    void theErrorsAndNoticesOfAnImportedScenarioHaveNoText(String command) throws IOException {
        Files.writeString(folder.resolve("dump.sql"), """
                create function spend(email text) returns int language plpgsql as $$
                begin
                    raise warning 'spending for %', email;
                    if random() < 0.1 then raise exception 'wallet of % is empty', email using errcode = 'check_violation'; end if;
                    return 1;
                end $$""");
        Files.writeString(folder.resolve("spend.sql"), "select spend('canary1@example.com');");
        Files.writeString(folder.resolve("scenario.yaml"), "imported: true\nsetup: '@dump.sql'\nscript: spend.sql");

        InProcess run = InProcess.run(folder, 0, command + " --scenario ./ --quick --threads 2 --details --out ./run");

        assertThat(run.toString()).contains("23514").doesNotContain("canary");
        assertNoSecretIsStored();
    }
}
