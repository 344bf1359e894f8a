package dev.pgduel.server;

import dev.pgduel.harness.link.StatusFile;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.core.env.Environment;
import org.springframework.stereotype.Component;

/** Logs where the server listens, once it does. */
@Component
final class ReadyLine implements ApplicationListener<ApplicationReadyEvent> {
    @Override
    public void onApplicationEvent(ApplicationReadyEvent event) {
        Environment environment = event.getApplicationContext().getEnvironment();
        ServedContender contender =
                event.getApplicationContext().getBean(Backend.class).contender();
        LoggerFactory.getLogger(EchoServer.class)
                .info(
                        "{} on {} is listening on port {}, with management on port {}",
                        contender.name(),
                        contender.stack(),
                        environment.getProperty("local.server.port"),
                        environment.getProperty("local.management.port"));
        StatusFile.tell(StatusFile.Field.PORT, environment.getRequiredProperty("local.server.port"));
    }
}
