package dev.pgduel.cli.options;

import dev.pgduel.results.store.StoredRun;
import dev.pgduel.results.text.Passwords;
import dev.pgduel.workload.WorkloadChoice;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/**
 * The value of an option that may name a file, split around that file. In a scenario the file is looked for beside the
 * scenario, and a stored run names it from its own folder. The rest may hold a secret, so like a {@link Confidential}
 * value it is stored only through {@link Resolution#store}.
 *
 * @param file null if the value names none, and then {@code before} has all of it
 * @param prefersWorkingFolder whether a file of that name in the working folder goes before one beside the scenario
 */
record FileArgument(String before, @Nullable Path file, String after, boolean prefersWorkingFolder) {
    private static final Pattern WEIGHTED = Pattern.compile("(.+)(@\\d{1,6})");
    private static final Pattern SERVICE =
            Pattern.compile("(?is)([^=/\\\\,]+=|)(.+?\\.[jw]ar)(,\\s*[\\w.\\[\\]-]+=.*|)");

    FileArgument(String before, @Nullable Path file, String after) {
        this(before, file, after, false);
    }

    /** The value as the user would type it. */
    String text() {
        return before + Objects.toString(file, "") + after;
    }

    FileArgument withFile(UnaryOperator<Path> change) {
        return file == null ? this : new FileArgument(before, change.apply(file), after, prefersWorkingFolder);
    }

    /** Returns the value as a scenario means it. The files of a scenario that a run wrote are always beside it. */
    FileArgument in(Path scenario) {
        return withFile(
                named -> prefersWorkingFolder && !StoredRun.isRun(scenario.resolveSibling("")) && Files.exists(named)
                        ? named
                        : scenario.resolveSibling(named));
    }

    @Override
    public String toString() {
        return Objects.toString(file, Passwords.STARS);
    }

    /** Reads {@code FILE}. */
    static final class OfFile implements ITypeConverter<FileArgument> {
        @Override
        public FileArgument convert(String text) {
            return new FileArgument("", Path.of(text), "");
        }
    }

    /** Reads {@code SQL} or {@code @FILE}. */
    static final class OfSql implements ITypeConverter<FileArgument> {
        @Override
        public FileArgument convert(String text) {
            return text.startsWith("@")
                    ? new FileArgument("@", Path.of(text.substring(1)), "")
                    : new FileArgument(text, null, "");
        }
    }

    /** Reads {@code FILE[@WEIGHT]}. */
    static final class OfScript implements ITypeConverter<FileArgument> {
        @Override
        public FileArgument convert(String text) {
            Matcher weighted = WEIGHTED.matcher(text);
            return weighted.matches()
                    ? new FileArgument("", Path.of(weighted.group(1)), weighted.group(2))
                    : new FileArgument("", Path.of(text), "");
        }
    }

    /** Reads {@code [NAME=]GENERATOR}, where one generator names a file of values. */
    static final class OfParam implements ITypeConverter<FileArgument> {
        @Override
        public FileArgument convert(String text) {
            Matcher values = WorkloadChoice.VALUES_FILE.matcher(text);
            return values.matches()
                    ? new FileArgument(values.group(1), Path.of(values.group(2)), "", true)
                    : new FileArgument(text, null, "");
        }
    }

    /** Reads {@code [LABEL=]JAR[,PROPERTY=VALUE...]}. */
    static final class OfService implements ITypeConverter<FileArgument> {
        @Override
        public FileArgument convert(String text) {
            Matcher parts = SERVICE.matcher(text.strip());
            if (!parts.matches()) {
                throw new TypeConversionException(
                        "Give --contender the executable jar of your service, as [LABEL=]JAR[,PROPERTY=VALUE...].");
            }
            return new FileArgument(parts.group(1), Path.of(parts.group(2)), parts.group(3));
        }
    }
}
