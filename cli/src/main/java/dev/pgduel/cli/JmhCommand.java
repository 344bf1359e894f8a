package dev.pgduel.cli;

import dev.pgduel.cli.jmh.JmhKind;
import dev.pgduel.cli.run.Rig;
import picocli.CommandLine.Command;

/** {@code pgduel jmh}. */
@Command(
        name = "jmh",
        description = "Compares the drivers alone, each in its own JMH fork.",
        footer = "%nExample: pgduel jmh --contender pgjdbc --contender vertx --threads 10,50 --rounds 5")
final class JmhCommand extends RunCommand {
    @Override
    Rig.Kind kind() {
        return new JmhKind("jmh");
    }
}
