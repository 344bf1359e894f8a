package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.joining;

import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import dev.pgduel.workload.setup.PlainSql;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests for the user's own service. They may hold secrets, so a run keeps only their file's name and checksum.
 *
 * @param data the SQL that runs once the service has started and made its own tables
 */
public record RequestWorkload(
        Path file,
        List<Request> requests,
        Variables variables,
        List<String> params,
        @Nullable PlainSql setup,
        @Nullable PlainSql data,
        @Nullable PlainSql teardown,
        boolean allowWrites)
        implements WorkloadChoice {
    @Override
    public String name() {
        return "requests";
    }

    @Override
    public String describe() {
        Chains chains = Chains.of(requests);
        return "requests: "
                + chains.loaded().stream()
                        .map(request -> request.name() + "@" + chains.weight(request))
                        .collect(joining(", "));
    }

    /** A service writes as it likes, so only a private server needs no permission. */
    @Override
    public WritePolicy writePolicy(boolean onPrivateServer) {
        return allowWrites ? WritePolicy.ALLOWED : onPrivateServer ? WritePolicy.PRIVATE_COPY : WritePolicy.READ_ONLY;
    }

    @Override
    public List<Map.Entry<String, Path>> privateFiles() {
        return Stream.concat(
                        Stream.of(Map.entry("its requests in ", file)),
                        Stream.ofNullable(data)
                                .flatMap(sql -> sql.files().stream())
                                .map(each -> Map.entry("its SQL in ", each)))
                .toList();
    }

    @Override
    public Map<String, String> setUpChecksums() {
        Map<String, String> all = new TreeMap<>(WorkloadChoice.super.setUpChecksums());
        Optional.ofNullable(data).ifPresent(sql -> all.put("data", sql.checksum()));
        return all;
    }
}
