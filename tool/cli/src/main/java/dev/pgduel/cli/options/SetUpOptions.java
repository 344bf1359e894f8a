package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.workload.script.PlainSql;
import dev.pgduel.workload.script.SqlSource;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that make the tables of a workload, and take them away. Their SQL may hold secrets, so a run only names its file. */
public final class SetUpOptions {
    /** What a run stores in place of SQL that was given as text. */
    public static final String LEFT_OUT = "(not stored)";

    @Option(
            names = "--setup",
            paramLabel = "SQL|@FILE",
            converter = FileArgument.OfSql.class,
            description = "Runs once before the first round, to make and fill tables.")
    private @Nullable FileArgument setup;

    @Option(
            names = "--teardown",
            paramLabel = "SQL|@FILE",
            converter = FileArgument.OfSql.class,
            description = "Runs once at the end, also after Ctrl-C, if the whole set-up has succeeded.")
    private @Nullable FileArgument teardown;

    /** The SQL of both options. */
    record Sql(@Nullable PlainSql setup, @Nullable PlainSql teardown) {}

    Sql resolve(Resolution resolution) {
        requireText(Stream.concat(leftOut("--setup", setup), leftOut("--teardown", teardown))
                .toList());
        return new Sql(resolve("--setup", setup, resolution), resolve("--teardown", teardown, resolution));
    }

    private static Stream<String> leftOut(String option, @Nullable FileArgument given) {
        return given != null && given.text().equals(LEFT_OUT) ? Stream.of(option) : Stream.empty();
    }

    /** Refuses these options, if there are any, which come from a run that did not store their text. */
    public static void requireText(List<String> leftOut) {
        if (!leftOut.isEmpty()) {
            throw new BadInputException(
                    "A run does not store SQL that makes or drops tables, since it may hold secrets. Give "
                            + String.join(" and ", leftOut) + " again, with the same text.");
        }
    }

    private static @Nullable PlainSql resolve(String option, @Nullable FileArgument given, Resolution resolution) {
        if (given == null) {
            return null;
        }
        resolution.store(option, given.file() == null ? LEFT_OUT : given);
        return read(given.text(), option);
    }

    /** Reads the value of {@code --setup} or {@code --teardown}. */
    public static PlainSql read(String given, String option) {
        return new PlainSql(
                given.startsWith("@")
                        ? SqlSource.read(Path.of(given.substring(1)), PlainSql.MOST_MEGABYTES)
                        : new SqlSource(option, given));
    }
}
