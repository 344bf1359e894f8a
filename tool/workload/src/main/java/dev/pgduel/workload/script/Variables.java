package dev.pgduel.workload.script;

import dev.pgduel.api.BadInputException;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Seeds;
import dev.pgduel.results.input.ValueRows;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.testbed.ServerSession;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * The variables that scripts get from outside.
 *
 * @param defines those of {@code --define}
 * @param params those of {@code --param}: one name for a generator, or one for each column of a file
 */
public record Variables(Map<String, String> defines, Map<List<String>, Generator> params) {
    private static final String NAME = "[\\p{L}_][\\p{L}\\d_]*+";

    /** The seed of {@code hash} and {@code permute}, where a script gives them none. */
    static final String DEFAULT_SEED = "default_seed";

    public static final Variables NONE = new Variables(Map.of(), Map.of());

    /** Reads the options as the user wrote them. */
    public static Variables parse(List<String> defines, List<String> params) {
        Map<String, String> defined = new LinkedHashMap<>();
        for (String define : defines) {
            if (!define.matches("(?s)" + NAME + "=.*")) {
                throw new BadInputException(
                        "Cannot read --define " + define + ". Write NAME=VALUE, as in --define scale=10.");
            }
            String[] parts = define.split("=", 2);
            if (!Passwords.hide(parts[0], parts[1]).equals(parts[1])) {
                throw new BadInputException("--define " + parts[0]
                        + " looks like a secret, and a run stores its variables. Make such a value up with --param.");
            }
            defined.put(parts[0], parts[1]);
        }
        Map<List<String>, Generator> generated = new LinkedHashMap<>();
        Set<String> taken = new HashSet<>(defined.keySet());
        for (String param : params) {
            if (!param.matches("(?s)" + NAME + "((," + NAME + ")++=csv:|=).+")) {
                throw new BadInputException(
                        "Cannot read --param " + param
                                + ". For a script, name the variable, as in --param email=text:16, or each column of a file, as in --param sku,price=csv:items.csv.");
            }
            String[] parts = param.split("=", 2);
            List<String> names = List.of(parts[0].split(",", -1));
            names.stream().filter(name -> !taken.add(name)).findFirst().ifPresent(name -> {
                throw new BadInputException(
                        "The variable " + name + " is given twice. Keep one --param or --define for it.");
            });
            generated.put(
                    names,
                    parts[1].startsWith("csv:")
                            ? new Generator.FileRows(
                                    ValueRows.read(Path.of(parts[1].substring("csv:".length())), names))
                            : Generator.parse(parts[0], parts[1]));
        }
        return new Variables(defined, generated);
    }

    /** Adds pgbench's two seeds, unless the user gave them. Every JVM of a run has the same. */
    public Variables withSeeds(long seed) {
        Map<String, String> all = new LinkedHashMap<>(defines);
        List.of(DEFAULT_SEED, "random_seed")
                .forEach(name -> all.putIfAbsent(name, Long.toString(Seeds.of(seed, name))));
        return new Variables(all, params);
    }

    /** Adds a {@code scale}, unless the user gave one: the number of rows in pgbench's table of branches, or else 1. */
    public Variables withScale(ServerSession session) {
        Map<String, String> all = new LinkedHashMap<>(defines);
        all.computeIfAbsent(
                "scale",
                absent -> session.number("select count(to_regclass('pgbench_branches'))") == 0
                        ? "1"
                        : Long.toString(session.number("select count(*) from pgbench_branches")));
        return new Variables(all, params);
    }
}
