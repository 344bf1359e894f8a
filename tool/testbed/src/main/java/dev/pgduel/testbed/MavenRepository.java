package dev.pgduel.testbed;

import dev.pgduel.api.BadInputException;
import eu.maveniverse.maven.mima.context.Context;
import eu.maveniverse.maven.mima.context.ContextOverrides;
import eu.maveniverse.maven.mima.context.Runtimes;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.aether.RepositoryException;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.collection.CollectRequest;
import org.eclipse.aether.graph.Dependency;
import org.eclipse.aether.resolution.DependencyRequest;
import org.eclipse.aether.util.filter.DependencyFilterUtils;
import org.jspecify.annotations.Nullable;

/** Fetches jars as the user's Maven would: through its mirrors and proxies, into its local repository. */
public final class MavenRepository {
    private MavenRepository() {}

    /** The jar at {@code group:artifact:version}, followed by what it needs at run time. */
    public static List<Path> fetch(String coordinates) {
        ContextOverrides settings = ContextOverrides.create()
                .withUserSettings(true)
                .withUserSettingsXmlOverride(named("PGDUEL_MAVEN_SETTINGS"))
                .withGlobalSettingsXmlOverride(named("PGDUEL_MAVEN_GLOBAL_SETTINGS"))
                .withLocalRepositoryOverride(named("PGDUEL_MAVEN_REPOSITORY"))
                .configProperties(Map.of("aether.connector.requestTimeout", 60_000))
                .build();
        try (Context maven = Runtimes.INSTANCE.getRuntime().create(settings)) {
            CollectRequest graph = new CollectRequest(
                    List.of(new Dependency(new DefaultArtifact(coordinates), "runtime")),
                    null,
                    maven.remoteRepositories());
            return maven
                    .repositorySystem()
                    .resolveDependencies(
                            maven.repositorySystemSession(),
                            new DependencyRequest(graph, DependencyFilterUtils.classpathFilter("runtime")))
                    .getArtifactResults()
                    .stream()
                    .map(result -> result.getArtifact().getFile().toPath())
                    .toList();
        } catch (RepositoryException e) {
            throw new BadInputException(
                    "Cannot fetch " + coordinates + ". Check that the release exists, and that Maven can reach its"
                            + " repositories. Maven says: " + e.getMessage(),
                    e);
        }
    }

    /** A build names its own settings and repository in these variables, so that {@code mvn -s} reaches here too. */
    private static @Nullable Path named(String variable) {
        return Optional.ofNullable(System.getenv(variable))
                .filter(value -> !value.isEmpty())
                .map(Path::of)
                .orElse(null);
    }
}
