package dev.pgduel.runner.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pgduel.testbed.PrivateServer;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ServiceAddressesTest {
    @Test
    void aServiceGetsTheSessionSettingsOfItsDatabase() throws SQLException {
        try (PrivateServer server = PrivateServer.start()) {
            Map<String, String> variables = new ServiceAddresses(
                            8080, server.database().withSession("search_path", "shop, public"), "shop", "", Map.of())
                    .variables();
            try (Connection connection = DriverManager.getConnection(variables.get("JDBC_DATABASE_URL"));
                    ResultSet path = connection.createStatement().executeQuery("show search_path")) {
                assertThat(path.next()).isTrue();
                assertThat(path.getString(1)).isEqualTo("shop, public");
            }
            assertThat(variables.get("SPRING_R2DBC_URL")).endsWith("&options=search_path%3Dshop%2C%20public");
        }
    }
}
