package dev.pgduel.runner.process;

import static java.util.stream.Collectors.joining;

import dev.pgduel.api.BadInputException;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.testbed.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The user's arguments for a measured JVM. */
public final class JvmArguments {
    private static final String HEAP = "-Xm[sx].*|-XX:(Initial|Max)(HeapSize|RAMPercentage)=.*";
    private static final String COLLECTOR = "-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC";
    private static final Pattern AGENT =
            Pattern.compile("((?:[^-][^=]*=)?-(?:javaagent|agentpath):)([^=]+)(.*)", Pattern.DOTALL);

    private JvmArguments() {}

    /** The usual arguments with the user's after them. A heap or a collector of the user's replaces the usual one. */
    public static List<String> over(List<String> usual, List<String> own) {
        List<String> all = new ArrayList<>(usual);
        Stream.of(HEAP, COLLECTOR)
                .filter(kind -> own.stream().anyMatch(argument -> argument.matches(kind)))
                .forEach(kind -> all.removeIf(argument -> argument.matches(kind)));
        // A heap that grows would be measured while it does, so one end sets both.
        own.stream()
                .filter(argument -> argument.matches("-Xm[sx].*"))
                .limit(1)
                .forEach(size -> all.addAll(List.of("-Xms" + size.substring(4), "-Xmx" + size.substring(4))));
        all.addAll(own);
        return all;
    }

    /** An agent is named in full, because a measured JVM starts in the run's folder. */
    public static String absolute(String argument) {
        Matcher agent = AGENT.matcher(argument);
        return agent.matches()
                ? agent.group(1) + Path.of(agent.group(2)).toAbsolutePath().normalize() + agent.group(3)
                : argument;
    }

    /** Refuses arguments that the JDK does not start with. */
    public static void check(Jdk jdk, List<String> own) {
        List<String> arguments = over(Jdk.MEASURED_ARGUMENTS, own);
        arguments.addAll(List.of("-XX:-AlwaysPreTouch", "-version"));
        Programs.Exit started = Programs.run(jdk.command(arguments), "", Duration.ofMinutes(1));
        if (started.status() != 0) {
            throw new BadInputException("JDK " + jdk.version() + " does not start with that --jvm-arg: "
                    + started.output()
                            .lines()
                            .limit(2)
                            .map(Passwords::hideInArgument)
                            .collect(joining(" ")) + " Fix it, and give one argument in each --jvm-arg.");
        }
    }

    /** The arguments as a file for the {@code java} command. */
    public static String asFile(List<String> arguments) {
        return arguments.stream()
                .map(argument -> '"'
                        + argument.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + "\"\n")
                .collect(joining());
    }
}
