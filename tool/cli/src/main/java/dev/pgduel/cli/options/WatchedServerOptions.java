package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.runner.scenario.ServerChoice;
import java.net.URI;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose a server, for the commands that can also watch its machine. */
public final class WatchedServerOptions extends ServerOptions {
    @Option(
            names = "--server-metrics",
            paramLabel = "URL",
            description = "The Prometheus node_exporter on the machine of --db, as in http://db:9100/metrics.")
    private @Nullable String metrics;

    @Override
    public ServerChoice resolve(Resolution resolution) {
        ServerChoice server = super.resolve(resolution);
        if (metrics == null) {
            return server;
        }
        if (server.database() == null) {
            throw new BadInputException(
                    "--server-metrics watches the machine of --db. A private server is watched without it, so give both or neither.");
        }
        if (!metrics.matches("https?://([A-Za-z0-9.-]+|\\[[0-9a-fA-F:]+:[0-9a-fA-F]*])(:\\d{1,5})?(/[\\w./-]*)?")) {
            throw new BadInputException(
                    "Give --server-metrics the exporter's address, with no password or query, as in http://db:9100/metrics.");
        }
        return new ServerChoice(
                server.database(),
                null,
                null,
                server.url(),
                URI.create(metrics.matches("https?://[^/]+/?") ? metrics.replaceFirst("/?$", "/metrics") : metrics));
    }
}
