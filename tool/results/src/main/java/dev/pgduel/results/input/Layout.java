package dev.pgduel.results.input;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.io.IOUtils;

/**
 * The kind of a result file, which is recognised by its first lines and never by its name.
 *
 * @param firstLine the line, counted from 1, where its header or data starts, below any title
 */
public record Layout(Path path, Kind kind, char separator, int firstLine) {
    private static final int HEAD_CHARACTERS = 65_536;
    private static final List<Character> SEPARATORS = List.of('\t', ';', '|', ',');
    private static final Pattern SERVER_LOG = Pattern.compile(
            "^.{0,500}?((LOG|ERROR|FATAL|DETAIL):  |\"error_severity\":|,\"?(LOG|ERROR|FATAL)\"?,\"?[\\dA-Z]{5}\"?,)");
    private static final Pattern PGBENCH = Pattern.compile("\\d+ \\d+ (\\d+|[a-z]+)( -?\\d+){3,30}");

    /** Screen output of the tools that holds too little to analyse, each with how to get the right file. */
    private static final Map<Pattern, String> PRINTED = Map.of(
            Pattern.compile("(?m)^number of transactions actually processed: "),
                    "this is pgbench's summary. Run pgbench with --log, and name the pgbench_log files.",
            Pattern.compile("(?m)^(# JMH version|Benchmark {2,}.*Mode +Cnt +Score)"),
                    "this is JMH's console table. Run JMH with -rf json, and name that file.",
            Pattern.compile("(?m)^summary [+=] +\\d+ in "),
                    "this is JMeter's console summary. Run JMeter with -l results.jtl, and name that file.");

    /** The kinds of file. Those with the same source can be reported together. */
    public enum Kind {
        JMH_JSON("jmh-file"),
        JMH_CSV("jmh-file"),
        JTL_XML("jtl"),
        JTL_CSV("jtl"),
        JTL_BARE("jtl"),
        PGBENCH("pgbench-log"),
        TABLE("table");

        public final String source;

        Kind(String source) {
            this.source = source;
        }
    }

    public static Layout of(Path path) throws IOException {
        try (TextFile file = new TextFile(path)) {
            char[] buffer = new char[HEAD_CHARACTERS];
            String head = new String(buffer, 0, IOUtils.read(file, buffer));
            if (head.isBlank()) {
                throw file.problem("the file is empty. Check that the tool finished writing it.");
            }
            if (head.lines().limit(3).anyMatch(SERVER_LOG.asPredicate())) {
                throw file.problem(
                        "this is a PostgreSQL log, which holds no results. To compare the drivers on its traffic, run pgduel import "
                                + path + " --out FOLDER.");
            }
            if (head.stripLeading().matches("(?s)\\[\\s*([{\\[\\]].*)?|\\{.*")) {
                return new Layout(path, Kind.JMH_JSON, ' ', 1);
            }
            if (head.stripLeading().matches("(?s)<[?!a-zA-Z].*") && head.matches("(?s).*<(\\?xml|testResults).*")) {
                return new Layout(path, Kind.JTL_XML, ' ', 1);
            }
            for (Map.Entry<Pattern, String> printed : PRINTED.entrySet()) {
                if (printed.getKey().matcher(head).find()) {
                    throw file.problem(printed.getValue());
                }
            }
            Optional<Layout> found = ofLines(path, head.lines().toList());
            if (found.isEmpty() && head.lines().count() == 1) {
                file.skip(2L * TextFile.LONGEST_LINE); // Refuses by the limit, if that is what is wrong.
            }
            return found.orElseThrow(
                    () -> file.problem(
                            "its first lines are not those of a JMH result (JSON or CSV), a JMeter JTL, a pgbench log, or a"
                                    + " table with a header such as \"threads,one,other\" above rows of numbers. Name such a file, or a run's folder."));
        }
    }

    /** Finds the layout of a file with a known number of columns. Its header is the first line that has that many. */
    public static Layout ofColumns(Path path, int columns) throws IOException {
        try (BufferedReader file = new BufferedReader(new TextFile(path))) {
            List<String> lines = file.lines().limit(20).toList();
            for (int i = 0; i < lines.size(); i++) {
                for (char separator : SEPARATORS) {
                    if (fields(lines.get(i), separator).size() == columns) {
                        return new Layout(path, Kind.TABLE, separator, i + 1);
                    }
                }
            }
            return new Layout(path, Kind.TABLE, ',', 1);
        }
    }

    private static Optional<Layout> ofLines(Path path, List<String> lines) {
        int above = -1;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (PGBENCH.matcher(line.replaceAll("\\s+", " ")).matches()) {
                return Optional.of(new Layout(path, Kind.PGBENCH, ' ', i + 1));
            }
            for (char separator : SEPARATORS) {
                List<String> fields = fields(line, separator);
                Kind kind = fields.containsAll(List.of("timestamp", "elapsed"))
                        ? Kind.JTL_CSV
                        : fields.containsAll(List.of("benchmark", "mode", "score"))
                                ? Kind.JMH_CSV
                                : fields.size() >= 3 && fields.get(0).matches("\\d{13}|\\d{4}[-/].*:.*")
                                        ? Kind.JTL_BARE
                                        : null;
                if (kind != null) {
                    return Optional.of(new Layout(path, kind, separator, i + 1));
                }
                if (above >= 0 && startsTable(fields(lines.get(above), separator), fields)) {
                    return Optional.of(new Layout(path, Kind.TABLE, separator, above + 1));
                }
            }
            above = line.matches("[\\h,;|\"]*") || (line.startsWith("#") && above >= 0 && !line.contains("hreads"))
                    ? above
                    : i;
        }
        return Optional.empty();
    }

    private static boolean startsTable(List<String> header, List<String> row) {
        if (header.size() < 2 || row.size() < 2 || isNumber(header.get(0))) {
            return false;
        }
        // A first row with a bad thread count is still a row, to be refused as one, and no header for those below it.
        return isNumber(row.get(0))
                || (row.size() == header.size()
                        && !row.contains("threads")
                        && (row.get(0).matches("\\d.*") || row.stream().anyMatch(Layout::isNumber))
                        && header.stream().noneMatch(Layout::isNumber));
    }

    private static boolean isNumber(String field) {
        return field.matches("[\\d.,]+");
    }

    /** A rough split, good enough to recognise a header. */
    private static List<String> fields(String line, char separator) {
        return Arrays.stream(line.split(Pattern.quote(String.valueOf(separator)), -1))
                .map(field -> Records.clean(field.replace("\"", "")).toLowerCase(Locale.ROOT))
                .filter(field -> !field.isEmpty())
                .toList();
    }
}
