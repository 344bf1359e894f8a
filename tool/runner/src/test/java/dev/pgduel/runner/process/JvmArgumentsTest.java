package dev.pgduel.runner.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pgduel.results.text.Passwords;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JvmArgumentsTest {
    @Test
    void aHeapOrACollectorOfTheUsersReplacesTheUsualOne() {
        assertThat(JvmArguments.over(Jdk.MEASURED_ARGUMENTS, List.of("-Xmx128m", "-XX:+UseSerialGC")))
                .contains("-Xms128m", "-XX:+AlwaysPreTouch")
                .doesNotContain("-Xms256m", "-Xmx256m", "-XX:+UseG1GC");
        JvmArguments.check(Jdk.at(null), List.of("-Xmx128m", "-XX:+UseSerialGC"));
        assertThatThrownBy(() -> JvmArguments.check(Jdk.at(null), List.of("-XX:+UseNoSuchGC")))
                .hasMessageContaining("UseNoSuchGC");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-Ddb.password=hunter 2",
                "-javaagent:/a.jar=app=x,license_key=hunter2",
                "-Dotel.exporter.otlp.headers=Authorization=Bearer hunter2",
                "-Durl=https://u:hunter2@host/"
            })
    void secretsAreHidden(String argument) {
        assertThat(Passwords.hideInArgument(argument))
                .startsWith(argument.substring(0, 6))
                .doesNotContain("hunter");
    }
}
