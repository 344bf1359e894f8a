package dev.pgduel.cli;

import dev.pgduel.cli.jmh.JmhKind;
import dev.pgduel.cli.run.Rig;
import picocli.CommandLine.Command;

/** {@code pgduel explain}. */
@Command(
        name = "explain",
        description = "Shows what each contender says to the server for one call. It times nothing.",
        footer = "%nExample: pgduel explain --contender vertx --contender uncached=vertx,cachePreparedStatements=false")
final class ExplainCommand extends RunCommand {
    @Override
    Rig.Kind kind() {
        return new JmhKind("explain");
    }
}
