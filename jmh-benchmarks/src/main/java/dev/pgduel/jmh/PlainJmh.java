package dev.pgduel.jmh;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** JMH's own command line, with the benchmark that only pgduel can drive left out, and errors made fatal. */
public final class PlainJmh {
    private PlainJmh() {}

    public static void main(String[] arguments) throws IOException {
        List<String> all = new ArrayList<>(List.of(arguments));
        all.addAll(List.of("-e", TurnBenchmark.class.getSimpleName()));
        // It compares no drivers, so it runs only when it is named.
        if (!all.contains(ScriptBenchmark.class.getSimpleName())) {
            all.addAll(List.of("-e", ScriptBenchmark.class.getSimpleName()));
        }
        if (!all.contains("-foe")) {
            all.addAll(List.of("-foe", "true"));
        }
        org.openjdk.jmh.Main.main(all.toArray(String[]::new));
    }
}
