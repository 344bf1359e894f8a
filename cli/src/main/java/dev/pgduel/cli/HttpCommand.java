package dev.pgduel.cli;

import dev.pgduel.cli.http.HttpKind;
import dev.pgduel.cli.run.Rig;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code pgduel http}. */
@Command(
        name = "http",
        description = {
            "Compares the drivers behind a Spring server, with JMeter making the load.",
            "A contender also takes stack=webflux (the default) or stack=mvc, and the contender none uses no database."
        },
        footer = "%nExample: pgduel http --contender mvc=pgjdbc,stack=mvc --contender vertx --threads 10,50")
final class HttpCommand extends RunCommand {
    @Mixin
    private final HttpKind http = new HttpKind();

    @Override
    Rig.Kind kind() {
        return http;
    }
}
