package dev.pgduel.engine.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.engine.process.Distribution;
import dev.pgduel.engine.process.RunException;
import dev.pgduel.engine.scenario.Contender;
import dev.pgduel.engine.scenario.Scenario;
import dev.pgduel.format.Point;
import dev.pgduel.format.RunFolder;
import dev.pgduel.testbed.Programs;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;

/** Keeps the measured turns' JTLs, compressed, one file for each cell. */
final class JtlArchive {
    private static final Duration DASHBOARD_DEADLINE = Duration.ofMinutes(30);

    private final RunFolder folder;
    private final Scenario scenario;
    private final Map<Path, String> labelsByFile = new LinkedHashMap<>();

    JtlArchive(RunFolder folder, Scenario scenario) {
        this.folder = folder;
        this.scenario = scenario;
    }

    /** Appends a turn as one more member of the gzip file, so the file is whole after every turn. */
    void add(Contender contender, Point point, Path jtl) throws IOException {
        String name = scenario.fileName(contender) + "-threads-" + point.threads()
                + (scenario.placements().size() > 1 ? "-" + point.cores() : "");
        Path file = folder.raw("jtl").resolve(name + ".jtl.gz");
        labelsByFile.put(file, name);
        boolean first = !Files.exists(file);
        try (InputStream in = new BufferedInputStream(Files.newInputStream(jtl));
                OutputStream out = new GZIPOutputStream(
                        Files.newOutputStream(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND), 65_536)) {
            for (int read = first ? '\n' : in.read(); read >= 0 && read != '\n'; ) {
                read = in.read(); // The header stands only once.
            }
            in.transferTo(out);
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
            for (Map.Entry<Path, String> cell : labelsByFile.entrySet()) {
                try (BufferedReader in = new BufferedReader(
                        new InputStreamReader(new GZIPInputStream(Files.newInputStream(cell.getKey())), UTF_8))) {
                    for (String line = in.readLine(); line != null; line = in.readLine()) {
                        if (!line.startsWith("timeStamp") || headers++ == 0) {
                            out.write(line.replace(",echo,", "," + cell.getValue() + ",") + "\n");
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
            Programs.Outcome outcome = Programs.run(jmeter.directory(raw.toFile()), "", DASHBOARD_DEADLINE);
            if (outcome.status() != 0) {
                throw new RunException("Every round is stored, but JMeter could not build its dashboard. See "
                        + raw.resolve("jmeter.log"));
            }
        } finally {
            Files.delete(all);
        }
    }
}
