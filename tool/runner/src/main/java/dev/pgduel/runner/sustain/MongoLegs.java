package dev.pgduel.runner.sustain;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Password;
import dev.pgduel.harness.link.Order;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.store.Durability;
import dev.pgduel.results.store.Leg;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.ForkedJvm;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.run.Run;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.testbed.PrivateMongo;
import dev.pgduel.testbed.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The legs of {@code --mongodb}, which follow those of the contenders and write the same rows.
 *
 * @param url null for a private server
 */
public record MongoLegs(ContenderLegs postgres, @Nullable Password url) implements RunOfLegs.Legs {
    private static final String PREFIX = "pgduel:";
    private static final Duration SLOW_WORK = Duration.ofMinutes(30);

    @Override
    public void play(RunOfLegs legs) throws IOException {
        if (url != null) {
            ask(url, "version", "admin");
        }
        boolean room = postgres.playAll(legs);
        for (Durability promise : Durability.values()) {
            room = room && play(legs, promise);
        }
    }

    /** Plays one leg. Returns false if the disk has no room for another. */
    private boolean play(RunOfLegs legs, Durability promise) throws IOException {
        LegPlan plan = postgres.plan();
        Path disk = requireNonNullElse(plan.disk(), FileUtils.getTempDirectory().toPath());
        String database = "pgduel_" + UUID.randomUUID().toString().substring(0, 8);
        try (PrivateMongo own = url == null ? new PrivateMongo(disk) : null) {
            Password address = own == null ? requireNonNull(url) : new Password(own.url());
            if (own == null) {
                legs.run()
                        .say("The load writes to the MongoDB database " + database + ", which is dropped at the end.");
            }
            legs.run().abort().sleep(plan.coolDown());
            try (LegProbes probes = new LegProbes(
                    null,
                    own == null ? null : WatchedMachine.here(disk, plan.temperatures()),
                    own == null ? null : own.process())) {
                return write(legs, promise, address, database, probes);
            } finally {
                if (own == null) {
                    drop(legs.run(), address, database);
                }
            }
        }
    }

    private boolean write(RunOfLegs legs, Durability promise, Password address, String database, LegProbes probes)
            throws IOException {
        int number = legs.recorder().nextLeg();
        Run run = legs.run();
        String label = promise.mongoLeg();
        try (Stream<Path> jars = Files.list(Distribution.file("mongodb"))) {
            run.manifest()
                    .addContender(new Manifest.Entry(
                            label,
                            "mongodb",
                            "mongodb",
                            null,
                            false,
                            Map.of(
                                    "server",
                                    "MongoDB " + ask(address, "version", database) + (url == null ? ", private" : "")),
                            Contender.hashed(jars.sorted().toList())));
        }
        ProcessBuilder command = command(address, "write", database);
        command.command().add(Boolean.toString(promise == Durability.SYNCED));
        try (ContenderLoad load = new ContenderLoad(
                number,
                new ForkedJvm(
                        label,
                        command,
                        new Password(""),
                        run.folder().raw("leg-" + number).resolve("jvm.log"),
                        run.abort()),
                postgres.order(),
                calls -> {
                    if (url != null) {
                        run.say(Run.written(calls, "your MongoDB"));
                    }
                })) {
            load.open(new Order.Open(
                    List.of(),
                    "mongodb",
                    List.of(),
                    postgres.writes().builtIn().spec(),
                    Seeds.of(postgres.seed(), number),
                    Duration.ZERO,
                    false));
            Leg leg = legs.recorder().next(label, Map.of());
            boolean room = new LegRunner(legs, leg, load, probes, postgres.until()).run(true, second -> {});
            Leg.End end = load.end();
            RowCheck.end(legs, leg, end, Long.valueOf(ask(address, "count", database)), true);
            return room;
        }
    }

    private void drop(Run run, Password address, String database) {
        try {
            ask(address, "drop", database);
        } catch (BadInputException e) {
            run.say("The MongoDB database " + database + " could not be dropped, so drop it yourself.");
        }
    }

    /** MongoDB's driver runs only in JVMs of its own. */
    private String ask(Password address, String what, String database) {
        Programs.Exit outcome = Programs.run(command(address, what, database), "", SLOW_WORK);
        String answer = outcome.output()
                .lines()
                .filter(line -> line.startsWith(PREFIX))
                .map(line -> line.substring(PREFIX.length()))
                .findFirst()
                .orElse("It gave no answer");
        if (outcome.status() != 0) {
            throw new BadInputException("Cannot use MongoDB: " + Passwords.hide(answer)
                    + ". Check --mongodb, and that the server is running.");
        }
        return answer;
    }

    private ProcessBuilder command(Password address, String what, String database) {
        List<String> arguments = new ArrayList<>(Jdk.MEASURED_ARGUMENTS);
        arguments.addAll(List.of(
                "-cp",
                Distribution.file("benchmarks.jar") + File.pathSeparator + Distribution.file("mongodb") + "/*",
                "dev.pgduel.mongodb.MongoCommands",
                what,
                database,
                postgres.writes().builtIn().table));
        ProcessBuilder command = postgres.jdk().command(arguments);
        command.command(new ArrayList<>(command.command())).environment().put("PGDUEL_MONGODB_URL", address.reveal());
        return command;
    }
}
