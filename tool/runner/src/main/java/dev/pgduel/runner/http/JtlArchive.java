package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import de.siegmar.fastcsv.reader.NamedCsvRecord;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import dev.pgduel.results.store.Point;
import dev.pgduel.results.store.RunFolder;
import dev.pgduel.runner.process.Distribution;
import dev.pgduel.runner.process.RunException;
import dev.pgduel.runner.scenario.Contender;
import dev.pgduel.runner.scenario.Scenario;
import dev.pgduel.testbed.Programs;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** Keeps the measured turns' JTLs, compressed, one file for each cell. */
final class JtlArchive {
    private static final Duration DASHBOARD_DEADLINE = Duration.ofMinutes(30);

    private final RunFolder folder;
    private final Scenario scenario;
    private static final String SUFFIX = ".jtl.gz";

    JtlArchive(RunFolder folder, Scenario scenario) {
        this.folder = folder;
        this.scenario = scenario;
    }

    /** Starts on the requests of one run of the plan. */
    Appender at(Point point) {
        return new Appender(point);
    }

    /** Appends one more member to each cell's gzip file, so the files are whole once it is closed. */
    final class Appender implements Requests.Lines, Closeable {
        private final Point point;
        private final Map<String, CsvWriter> writers = new HashMap<>();

        private Appender(Point point) {
            this.point = point;
        }

        @Override
        public void add(String label, NamedCsvRecord line) throws IOException {
            CsvWriter writer = writers.get(label);
            if (writer == null) {
                writer = open(label, line.getHeader());
                writers.put(label, writer);
            }
            writer.writeRecord(line.getFields());
        }

        private CsvWriter open(String label, List<String> header) throws IOException {
            Contender contender = scenario.contenders().stream()
                    .filter(each -> each.label().equals(label))
                    .findFirst()
                    .orElseThrow();
            String name = scenario.fileName(contender) + "-threads-" + point.threads()
                    + (point.rate() == null ? "" : "-rate-" + point.rate())
                    + (scenario.placements().size() > 1 ? "-" + point.cores() : "");
            Path file = folder.raw("jtl").resolve(name + SUFFIX);
            boolean first = !Files.exists(file);
            OutputStream out = new GZIPOutputStream(
                    Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND), 65_536);
            CsvWriter writer =
                    CsvWriter.builder().lineDelimiter(LineDelimiter.LF).build(out);
            if (first) {
                writer.writeRecord(header);
            }
            return writer;
        }

        @Override
        public void close() throws IOException {
            IOUtils.close(writers.values().toArray(Closeable[]::new));
        }
    }

    /** Builds JMeter's dashboard over every cell, with each cell's name as its label. */
    void buildDashboard() throws IOException {
        Path raw = folder.raw("jmeter");
        Path all = raw.resolve("all.jtl");
        // JMeter refuses a folder that holds a dashboard, as that of a resumed run does.
        FileUtils.deleteDirectory(raw.resolveSibling("dashboard").toFile());
        try (BufferedWriter out = Files.newBufferedWriter(all)) {
            int headers = 0;
            // The folder also has the cells that only the earlier rounds of a resumed run measured.
            for (File cell :
                    new TreeSet<>(FileUtils.listFiles(folder.raw("jtl").toFile(), new String[] {"gz"}, false))) {
                try (BufferedReader in = new BufferedReader(
                        new InputStreamReader(new GZIPInputStream(Files.newInputStream(cell.toPath())), UTF_8))) {
                    for (String line = in.readLine(); line != null; line = in.readLine()) {
                        if (!line.startsWith("timeStamp") || headers++ == 0) {
                            out.write(
                                    line.replace(",echo,", "," + cell.getName().replace(SUFFIX, "") + ",") + "\n");
                        }
                    }
                }
            }
        }
        try {
            ProcessBuilder jmeter = new ProcessBuilder(
                    Distribution.file("bin/jmeter").toString(),
                    "-g",
                    all.toString(),
                    "-o",
                    raw.resolveSibling("dashboard").toString());
            jmeter.environment().put("JAVA_HOME", System.getProperty("java.home"));
            Programs.Exit outcome = Programs.run(jmeter.directory(raw.toFile()), "", DASHBOARD_DEADLINE);
            if (outcome.status() != 0) {
                throw new RunException("Every round is stored, but JMeter could not build its dashboard. See "
                        + raw.resolve("jmeter.log"));
            }
        } finally {
            Files.delete(all);
        }
    }
}
