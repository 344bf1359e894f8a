package dev.pgduel.cli.options;

import dev.pgduel.api.BadInputException;
import dev.pgduel.workload.setup.PlainSql;
import java.util.ArrayList;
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
            description =
                    "Runs once before the first round, to make and fill tables. FILE may be any dump of pg_dump, or a folder of migrations. Repeat it for several.")
    private List<FileArgument> setup = new ArrayList<>();

    @Option(
            names = "--teardown",
            paramLabel = "SQL|@FILE",
            converter = FileArgument.OfSql.class,
            description = "Runs once at the end, also after Ctrl-C, if the whole set-up has succeeded.")
    private List<FileArgument> teardown = new ArrayList<>();

    /** The SQL of both options. */
    record Sql(@Nullable PlainSql setup, @Nullable PlainSql teardown) {}

    Sql resolve(Resolution resolution) {
        requireText(Stream.concat(leftOut("--setup", setup), leftOut("--teardown", teardown))
                .toList());
        return new Sql(resolve("--setup", setup, resolution), resolve("--teardown", teardown, resolution));
    }

    private static Stream<String> leftOut(String option, List<FileArgument> given) {
        return given.stream().anyMatch(each -> each.text().equals(LEFT_OUT)) ? Stream.of(option) : Stream.empty();
    }

    /** Refuses these options, if there are any, which come from a run that did not store their text. */
    public static void requireText(List<String> leftOut) {
        if (!leftOut.isEmpty()) {
            throw new BadInputException(
                    "A run does not store SQL that makes or drops tables, since it may hold secrets. Give "
                            + String.join(" and ", leftOut) + " again, with the same text.");
        }
    }

    /** Stores the files of such an option, and returns its SQL, or null if it was not given. */
    static @Nullable PlainSql resolve(String option, List<FileArgument> given, Resolution resolution) {
        requireText(leftOut(option, given).toList());
        List<Object> stored = given.stream()
                .<Object>map(each -> each.file() == null ? LEFT_OUT : each)
                .toList();
        resolution.store(option, stored.size() == 1 ? stored.get(0) : stored);
        return given.isEmpty()
                ? null
                : new PlainSql(option, given.stream().map(FileArgument::text).toList());
    }
}
