package dev.pgduel.logimport;

import dev.pgduel.api.Database;
import dev.pgduel.harness.workload.Generator;
import dev.pgduel.harness.workload.WorkloadSpec;
import dev.pgduel.logimport.log.LogFiles;
import dev.pgduel.logimport.traffic.Traffic;
import dev.pgduel.results.input.ValueRows;
import dev.pgduel.testbed.ServerSession;
import dev.pgduel.workload.script.ScriptBinder;
import dev.pgduel.workload.script.ScriptParser;
import dev.pgduel.workload.script.Sequences;
import dev.pgduel.workload.script.SqlSource;
import dev.pgduel.workload.script.TrialClient;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Imports a log and plays its scripts on a test's own server, which saves starting a private one for each import. */
final class Replay {
    private Replay() {}

    /** Imports as {@code --setup} does, once the dump is loaded. */
    static Imported imported(Path log, Path out, Database server) {
        LogFiles files = new LogFiles(List.of(log), null);
        return new LogImport(List.of(log), null, out, new Copy.Existing(server), null, null, 100)
                .rehearse(files, Traffic.read(files, null, null), server, true);
    }

    /** Plays every call of every script on the same rows, and gives the answer to a query after each. */
    static List<String> afterEachCall(Imported imported, Path scenario, ServerSession session, String query)
            throws IOException {
        List<String> answers = new ArrayList<>();
        for (Imported.Entry script : imported.scripts()) {
            for (Variables variables : calls(script, scenario)) {
                SqlSource source = SqlSource.read(scenario.resolve(script.name() + ".sql"), 1);
                ScriptBinder.Bound bound = ScriptBinder.bind(
                                List.of(ScriptParser.parse("s", 1, source, new ArrayList<>())),
                                variables.withSeeds(1),
                                new Sequences(scenario::getParent),
                                new ScriptBinder.Server(session, WritePolicy.PRIVATE_COPY, ""))
                        .get(0);
                SqlSource.refuse(bound.problems());
                answers.add(session.inTransaction(() -> {
                    WorkloadSpec.Scripts.of(bound.script()).build(1).calls(0).call(new TrialClient(session));
                    session.execute("set local role none");
                    return session.query(query).get(0);
                }));
            }
        }
        return answers;
    }

    private static List<Variables> calls(Imported.Entry script, Path scenario) throws IOException {
        String file = script.name() + ".csv";
        Map<String, String> defines = new HashMap<>();
        Map<List<String>, Generator> generators = new HashMap<>();
        List<String> columns = List.of();
        for (String line : Files.readAllLines(scenario.resolve("scenario.yaml"))) {
            String[] item = line.replace("  - ", "").split("=", 2);
            if (line.endsWith("=csv:" + file)) {
                columns = List.of(item[0].split(",", -1));
            } else if (line.matches(".*=\\d+")) {
                defines.put(item[0], item[1]);
            } else if (item.length == 2 && !item[1].startsWith("csv:")) {
                generators.put(List.of(item[0]), Generator.parse(item[1]));
            }
        }
        if (columns.isEmpty()) {
            return Collections.nCopies((int) script.transactions(), new Variables(defines, generators));
        }
        List<Variables> calls = new ArrayList<>();
        for (List<String> row : ValueRows.read(scenario.resolve(file), columns)) {
            Map<List<String>, Generator> params = new HashMap<>(generators);
            params.put(columns, new Generator.FileRows(List.of(row)));
            calls.add(new Variables(defines, params));
        }
        return calls;
    }
}
