package dev.pgduel.workload.requests;

import static java.util.stream.Collectors.toSet;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Sorts the requests of a file into logins, which are sent once, and chains, which make the load.
 *
 * <p>A request that uses a value of another's reply follows that one in its chain. Most chains have a single request.
 *
 * @param all the chains, each in the file's order
 */
public record Chains(List<List<Request>> all) {
    public static Chains of(List<Request> requests) {
        Set<Integer> logins = requests.stream()
                .flatMap(Request::credentials)
                .map(ReplyValue::source)
                .collect(toSet());
        List<List<Request>> chains = new ArrayList<>();
        for (Request request : requests) {
            if (!request.once() && !logins.contains(request.line())) {
                List<List<Request>> joined = chains.stream()
                        .filter(chain -> chain.stream()
                                .anyMatch(earlier ->
                                        request.uses().stream().anyMatch(value -> value.source() == earlier.line())))
                        .toList();
                chains.removeAll(joined);
                chains.add(Stream.concat(joined.stream().flatMap(List::stream), Stream.of(request))
                        .sorted(Comparator.comparingInt(Request::line))
                        .toList());
            }
        }
        chains.sort(Comparator.comparingInt(chain -> chain.get(0).line()));
        return new Chains(chains);
    }

    /** The requests that make the load, in the file's order. */
    public List<Request> loaded() {
        return all.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(Request::line))
                .toList();
    }

    /** The chain that a request of the load belongs to. */
    public List<Request> having(Request request) {
        return all.stream().filter(chain -> chain.contains(request)).findFirst().orElseThrow();
    }

    /** Every request of a chain has the weight of its first. */
    public int weight(Request request) {
        return having(request).get(0).weight();
    }
}
