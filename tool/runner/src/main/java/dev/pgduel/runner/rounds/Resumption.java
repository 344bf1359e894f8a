package dev.pgduel.runner.rounds;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.store.RunKind;
import dev.pgduel.results.store.StoredRun;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** Checks that more rounds would measure the same thing as those of a stored run. */
public final class Resumption {

    /** The memory that a machine reports changes a little with each boot. */
    private static final double SAME_MEMORY = 0.02;

    private Resumption() {}

    /** Refuses what can be told from the stored run alone. */
    public static void checkKind(Manifest stored, RunKind kind) {
        if (stored.command() != kind) {
            throw refusal("it is a run of pgduel " + stored.command());
        }
        if (stored.format() < Manifest.FORMAT) {
            throw refusal("an older pgduel made it, by another method");
        }
        if (stored.quick() || kind == RunKind.EXPLAIN) {
            throw refusal("it measures nothing that rounds could be added to");
        }
    }

    /** Refuses a changed input before it can reach the server, as a changed set-up would. */
    static void checkInputs(Manifest stored, Scenario scenario) {
        checkKind(stored, scenario.kind());
        Map<String, String> before = stored.inputs();
        if (before == null) {
            throw refusal("an older pgduel made it, by another method");
        }
        if (!stored.pgduel().equals(Distribution.version())) {
            throw refusal("it was made by pgduel " + stored.pgduel());
        }
        scenario.inputs().forEach((name, checksum) -> {
            if (!checksum.equals(before.get(name))) {
                throw refusal("there has been a change in " + name);
            }
        });
    }

    static void check(Manifest stored, Manifest now, Scenario scenario, LoadGenerator loadGenerator)
            throws IOException {
        Manifest.Machine before = stored.machine();
        Manifest.Machine here = now.machine();
        if (!Arrays.asList(before.id(), before.os(), before.processor(), before.cores(), before.clientCores())
                        .equals(Arrays.asList(here.id(), here.os(), here.processor(), here.cores(), here.clientCores()))
                || Math.abs(before.memoryBytes() - here.memoryBytes()) > SAME_MEMORY * here.memoryBytes()) {
            throw refusal("it was made on another machine, or with other cores");
        }
        if (!stored.jvm().equals(now.jvm())) {
            throw refusal("it was made on another JDK, " + stored.jvm().vendor() + " "
                    + stored.jvm().version() + ", or with other JVM arguments");
        }
        if (!Objects.equals(stored.server(), now.server())) {
            throw refusal("the database's release or settings have changed");
        }
        for (Manifest.Entry entry : stored.progress().contenders()) {
            Optional<Contender> same = scenario.contenders().stream()
                    .filter(contender -> contender.label().equals(entry.label()))
                    .findFirst();
            if (same.isEmpty()
                    || !Contender.hashed(loadGenerator.jars(same.get())).equals(entry.jars())) {
                throw refusal("the jars of " + entry.label() + " have changed");
            }
            if (!same.get().shownJvmArguments().equals(entry.settings().getOrDefault(Contender.JVM_ARGUMENTS, ""))) {
                throw refusal("the JVM arguments of " + entry.label() + " have changed");
            }
        }
    }

    private static BadInputException refusal(String why) {
        return new BadInputException("Cannot resume this run, because " + why
                + ". To repeat it as a new run, give --scenario its " + StoredRun.SCENARIO + ".");
    }
}
