package dev.pgduel.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs pgduel from inside Maven, and holds its answer back until Maven has printed its own summary. */
public final class AfterMaven {
    private AfterMaven() {}

    /** Takes the checkout's folder, and then pgduel's arguments. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path root = Path.of(arguments[0]);
        ProcessBuilder command = new ProcessBuilder(
                root.resolve("tool/cli/target/dist/pgduel/bin/pgduel").toString());
        command.command().addAll(List.of(arguments).subList(1, arguments.length));
        command.environment()
                .putAll(Map.of("JAVA_HOME", System.getProperty("java.home"), "PGDUEL_COMMAND", "./pgduel"));
        System.getProperties().stringPropertyNames().stream()
                .filter(name -> name.startsWith("PGDUEL_MAVEN_"))
                .forEach(name -> command.environment().put(name, System.getProperty(name)));
        Process pgduel = command.directory(root.toFile())
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        byte[] answer = pgduel.getInputStream().readAllBytes();
        Runnable print = () -> {
            System.out.writeBytes(answer);
            System.out.flush();
        };
        if (System.getProperty("mvnd.home") == null) {
            Runtime.getRuntime().addShutdownHook(new Thread(print));
        } else {
            print.run(); // The Maven daemon outlives the build.
        }
        if (pgduel.waitFor() != 0) {
            throw new IllegalStateException(
                    "pgduel ended with status " + pgduel.exitValue() + ". Its own message is above.");
        }
    }
}
