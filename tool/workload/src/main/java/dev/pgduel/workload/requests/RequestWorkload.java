package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.joining;

import dev.pgduel.workload.WorkloadChoice;
import dev.pgduel.workload.script.PlainSql;
import dev.pgduel.workload.script.Variables;
import dev.pgduel.workload.script.WritePolicy;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The requests for the user's own service. They may hold secrets, so a run keeps only their file's name and checksum. */
public record RequestWorkload(
        Path file,
        List<Request> requests,
        Variables variables,
        List<String> params,
        @Nullable PlainSql setup,
        @Nullable PlainSql teardown,
        boolean allowWrites)
        implements WorkloadChoice {
    @Override
    public String name() {
        return "requests";
    }

    @Override
    public String describe() {
        return "requests: "
                + requests.stream()
                        .map(request -> request.name() + "@" + request.weight())
                        .collect(joining(", "));
    }

    /** A service writes as it likes, so only a private server needs no permission. */
    @Override
    public WritePolicy writePolicy(boolean onPrivateServer) {
        return allowWrites ? WritePolicy.ALLOWED : onPrivateServer ? WritePolicy.PRIVATE_COPY : WritePolicy.READ_ONLY;
    }

    @Override
    public List<Map.Entry<String, Path>> privateFiles() {
        return List.of(Map.entry("its requests in ", file));
    }
}
