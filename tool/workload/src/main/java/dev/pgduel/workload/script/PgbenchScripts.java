package dev.pgduel.workload.script;

import dev.pgduel.api.Sql;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.Script;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A workload as pgbench can run it.
 *
 * @param canPipeline whether it is one statement, which takes no lock that a pipeline would hold for long
 */
public record PgbenchScripts(List<Weighted> scripts, Map<String, String> defines, boolean canPipeline) {
    /** The text of one script. */
    public record Weighted(String text, int weight) {}

    /** The scripts as they are. Of the generators, pgbench can stand in only for those of whole numbers. */
    public static Optional<PgbenchScripts> of(List<ParsedScript> scripts, Variables variables) {
        return draws(variables.params())
                .map(draws -> new PgbenchScripts(
                        scripts.stream()
                                .map(script -> new Weighted(
                                        draws
                                                + (script.isOneStatement()
                                                        ? ended(script.source().text())
                                                        : script.source().text()),
                                        script.weight()))
                                .toList(),
                        variables.defines(),
                        scripts.size() == 1 && scripts.get(0).isOneStatement()));
    }

    /** pgbench takes any colon before a name for a variable, even inside quotes, and a backslash may make it run a shell. */
    public static Optional<PgbenchScripts> ofStatement(Script statement) {
        String sql = statement.sends().get(0).sql();
        Map<List<String>, Generator> params = new LinkedHashMap<>();
        statement.steps().forEach(step -> {
            if (step instanceof Script.Generate each) {
                params.put(List.of("p" + each.slots().get(0)), each.generator());
            }
        });
        return draws(params)
                .filter(draws -> !sql.replace("::", "").matches("(?s).*([:\\\\]|\\$\\D).*"))
                .map(draws -> new PgbenchScripts(
                        List.of(new Weighted(draws + ended(sql.replaceAll("\\$(\\d+)", ":p$1")), 1)), Map.of(), true));
    }

    /** Ends one statement, so that a pipeline can repeat it. A second semicolon would cost pgbench a round trip. */
    private static String ended(String statement) {
        return statement + (Sql.tokens(statement).contains(";") ? "\n" : "\n;\n");
    }

    private static Optional<String> draws(Map<List<String>, Generator> params) {
        StringBuilder draws = new StringBuilder();
        for (Map.Entry<List<String>, Generator> param : params.entrySet()) {
            if (!(param.getValue() instanceof Generator.Integers range)) {
                return Optional.empty();
            }
            draws.append("\\set " + param.getKey().get(0) + " random(" + range.least() + ", " + range.most() + ")\n");
        }
        return Optional.of(draws.toString());
    }
}
