package dev.pgduel.runner.scenario;

import static java.util.stream.Collectors.joining;

import dev.pgduel.results.store.Manifest;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.runner.process.JvmArguments;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;

/** One of the things that a run compares: a driver, the user's own service, or an echo server that runs elsewhere. */
public sealed interface Contender permits DriverContender, ServiceContender, TargetContender {
    /** The setting under which a contender's {@code --jvm-arg} are recorded. */
    String JVM_ARGUMENTS = "JVM arguments";

    String label();

    /** The jars whose checksums a run records. */
    List<Path> jars();

    /** Its arguments from {@code --jvm-arg}. */
    List<String> ownJvmArguments();

    /** The heap and the collector that its JVM gets unless the user names others. */
    List<String> usualJvmArguments();

    /** The values, other than its jars, that a resumed run must find unchanged. None of them is a secret. */
    List<Object> identity();

    /** The most connections that it is known to hold, given the pool that the run asks for. */
    int connections(@Nullable Integer askedPool);

    /** Whether it is known to accept a SCRAM login with fewer than 4,096 iterations. */
    boolean takesShortLogins();

    Contender labelled(String label);

    Contender withOwnJvmArguments(List<String> arguments);

    /** Whether it only shows the highest rate that the others could reach, and so is no rival of theirs. */
    default boolean isCeiling() {
        return false;
    }

    default boolean isControl() {
        return label().equals(Manifest.CONTROL);
    }

    /** Returns all the arguments of its JVM, given those that the run adds. */
    default List<String> jvmArguments(List<String> ofRun) {
        return JvmArguments.over(
                Stream.concat(usualJvmArguments().stream(), ofRun.stream()).toList(), ownJvmArguments());
    }

    /** The user's arguments, with secrets hidden. */
    default String shownJvmArguments() {
        return ownJvmArguments().stream().map(Passwords::hideInArgument).collect(joining(" "));
    }

    static List<Manifest.Jar> hashed(List<Path> jars) throws IOException {
        List<Manifest.Jar> hashed = new ArrayList<>();
        for (Path jar : jars) {
            hashed.add(
                    new Manifest.Jar(String.valueOf(jar.getFileName()), new DigestUtils("SHA-256").digestAsHex(jar)));
        }
        return hashed;
    }
}
