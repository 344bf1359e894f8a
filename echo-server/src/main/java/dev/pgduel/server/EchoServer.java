package dev.pgduel.server;

import dev.pgduel.api.adapter.Threads;
import dev.pgduel.harness.link.StatusFile;
import java.io.IOException;
import java.io.OutputStream;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;

/** Starts the server. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableConfigurationProperties(EchoProperties.class)
public final class EchoServer {
    private EchoServer() {}

    public static void main(String[] arguments) {
        // A pgduel that started this server holds its standard input, so the server never outlives it.
        if (System.getenv(StatusFile.VARIABLE) != null) {
            Threads.factory("pgduel-supervisor", false)
                    .newThread(EchoServer::exitWhenInputEnds)
                    .start();
        }
        SpringApplication.run(EchoServer.class, arguments);
    }

    private static void exitWhenInputEnds() {
        try {
            System.in.transferTo(OutputStream.nullOutputStream());
        } catch (IOException e) {
            // A broken pipe is an end too.
        }
        System.exit(0);
    }
}
