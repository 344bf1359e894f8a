package dev.pgduel.testbed.proxy;

import java.util.List;
import java.util.Set;

/**
 * What passed over some connections in a stretch of time. It holds the names of messages, and none of their content.
 *
 * @param roundTrips how often a client spoke after hearing from the server
 * @param latestMessages the latest messages in order, each marked {@code >} to the server or {@code <} from it
 * @param parameterFormats {@code text}, {@code binary} or both, as the Bind messages had them
 * @param pipelineDepth the most requests that one connection had unanswered
 * @param backends the connections that did any work
 */
public record Traffic(
        long roundTrips,
        List<String> latestMessages,
        long bytesSent,
        long bytesReceived,
        long parses,
        Set<String> parameterFormats,
        Set<String> resultFormats,
        int pipelineDepth,
        int backends) {}
