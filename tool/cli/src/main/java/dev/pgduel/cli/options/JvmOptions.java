package dev.pgduel.cli.options;

import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.Jdk;
import dev.pgduel.runner.process.JvmArguments;
import dev.pgduel.runner.scenario.Lineup;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The option that gives the contenders' JVMs more arguments. */
public final class JvmOptions {
    @Option(
            names = "--jvm-arg",
            paramLabel = "[LABEL=]ARGUMENT",
            description = "An argument for every measured JVM, or for that of one contender, as in -Xmx1g.")
    private List<Confidential> jvmArguments = new ArrayList<>();

    /** Hands the arguments out, and stores them without their secrets. */
    public Lineup applyTo(Lineup lineup, Jdk jdk, Resolution resolution) {
        List<String> given = jvmArguments.stream()
                .map(Confidential::text)
                .map(JvmArguments::absolute)
                .toList();
        resolution.store(
                "--jvm-arg", given.stream().map(JvmOptions::withoutSecret).toList());
        return lineup.withJvmArguments(given, jdk);
    }

    /** A label is no part of the argument, whatever it is called. */
    private static String withoutSecret(String given) {
        int start = given.startsWith("-") ? 0 : given.indexOf("=-") + 1;
        return given.substring(0, start) + Passwords.hideInArgument(given.substring(start));
    }
}
