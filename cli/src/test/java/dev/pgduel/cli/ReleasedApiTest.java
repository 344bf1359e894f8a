package dev.pgduel.cli;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/**
 * Holds the classes that docs/library.md calls stable to a listing of what has been released. With
 * {@code -Dapi.release} it records today's classes as released.
 */
class ReleasedApiTest {
    private static final Path LISTING = Path.of("src/test/resources/released/api.txt");
    private static final String STABLE =
            ".*/target/classes/dev/pgduel/(api/(adapter/)?[\\w$]+|\\w+/\\w+Driver|tck/DriverKit)\\.class";

    @Test
    void aProgramWrittenForTheReleaseStillCompilesAndLinks() throws IOException {
        List<String> today = listing();
        if (Boolean.getBoolean("api.release")) {
            Files.write(LISTING, today);
        }

        assertThat(breaks(Files.readAllLines(LISTING), today)).isEmpty();
    }

    @Test
    void aLostMemberANewCaseAndANewAbstractMethodAreBreaksButANewDefaultMethodIsNot() {
        List<String> released =
                List.of("Query: public interface Query", "Query: permits Statement", "Query: public default int a();");
        List<String> today = List.of(
                "Query: public interface Query",
                "Query: permits Statement",
                "Query: permits Script",
                "Query: public abstract int b();",
                "Query: public default int c();",
                "Other: public abstract int d();");

        assertThat(breaks(released, today))
                .containsExactly(
                        "removed Query: public default int a();",
                        "added Query: permits Script",
                        "added Query: public abstract int b();");
    }

    /** What a released type has lost, and what its implementers or a switch over it would now have to add. */
    private static List<String> breaks(List<String> released, List<String> today) {
        Set<String> types = released.stream().map(line -> line.split(":", 2)[0]).collect(toSet());
        return Stream.concat(
                        released.stream()
                                .filter(line -> !today.contains(line)
                                        && !today.contains(line.replace(" final class ", " class ")))
                                .map(line -> "removed " + line),
                        today.stream()
                                .filter(line -> !released.contains(line) && types.contains(line.split(":", 2)[0]))
                                .filter(line -> line.matches(".*: (permits|constant|\\w+ abstract) .*"))
                                .map(line -> "added " + line))
                .toList();
    }

    private static List<String> listing() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("../drivers"))) {
            return files.filter(file -> file.toString().matches(STABLE))
                    .flatMap(ReleasedApiTest::members)
                    .sorted()
                    .toList();
        }
    }

    private static Stream<String> members(Path classFile) {
        StringWriter out = new StringWriter();
        ToolProvider.findFirst("javap")
                .orElseThrow()
                .run(new PrintWriter(out), new PrintWriter(out), "-protected", "-constants", classFile.toString());
        List<String> lines = out.toString()
                .lines()
                .skip(1)
                .map(line -> line.replace(" {", "").strip())
                .filter(line -> !line.equals("}"))
                .toList();
        String type =
                classFile.toString().replaceAll(".*/classes/|\\.class$", "").replace('/', '.');
        return !lines.get(0).startsWith("public ")
                ? Stream.empty()
                : Stream.concat(lines.stream(), cases(type))
                        .map(line -> (type + ": " + line).replaceAll("\\b([a-z0-9]+\\.)+(?=[A-Z])", ""));
    }

    /** The cases of a sealed type or an enum, which javap does not mark. Only the interface's own jar has any. */
    private static Stream<String> cases(String name) {
        try {
            Class<?> type = name.startsWith("dev.pgduel.api.") ? Class.forName(name) : Object.class;
            return type.isEnum()
                    ? Arrays.stream(type.getEnumConstants()).map(constant -> "constant " + constant)
                    : Stream.ofNullable(type.getPermittedSubclasses())
                            .flatMap(Arrays::stream)
                            .map(permitted -> "permits " + permitted.getName());
        } catch (ClassNotFoundException e) {
            throw new IllegalStateException(e);
        }
    }
}
