package dev.pgduel.report.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.pgduel.report.Analysis;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;

/** Result files whose content is known. */
public final class MadeFiles {
    public static final String TABLE =
            "threads,one,two\n5,1000.5,2001.25\n5,1010.5,2021.25\n5,990.5,1981.25\n10,1500.5,3001.25\n10,1510.5,3021.25\n10,1490.5,2981.25\n";
    public static final String JTL_HEADER =
            "timeStamp,elapsed,label,responseCode,responseMessage,threadName,dataType,success,bytes\n";

    private MadeFiles() {}

    public static Path write(byte[] content) {
        try {
            Path file = Files.createTempFile(Files.createDirectories(Path.of("target/made")), "made", ".txt");
            file.toFile().deleteOnExit();
            return Files.write(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Analysis read(String text) {
        return read(text.getBytes(UTF_8));
    }

    public static Analysis read(byte[] content) {
        return new Sources(null, false).read(List.of(write(content)));
    }

    public static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    /** Samples a second apart, the first of every five failing. */
    public static String jtlRows(List<Integer> elapsed) {
        return IntStream.range(0, elapsed.size())
                .mapToObj(i -> (1_700_000_000_000L + 1_000L * i) + "," + elapsed.get(i)
                        + ",\"a, \"\"b\"\"\",200,OK,t 1-1,text," + (i % 5 != 0) + ",9\n")
                .collect(joining());
    }

    public static String jtlXml(List<Integer> elapsed) {
        return IntStream.range(0, elapsed.size())
                .mapToObj(i -> "<httpSample t='" + elapsed.get(i) + "' ts='" + (1_700_000_000_000L + 1_000L * i)
                        + "' s='" + (i % 5 != 0)
                        + "' lb='a, &quot;b&quot;'><httpSample t='1' ts='1' s='true' lb='redirect'/></httpSample>\n")
                .collect(joining(
                        "",
                        "<?xml version='1.0' encoding='UTF-8'?>\n<testResults version='1.2'>\n",
                        "</testResults>\n"));
    }

    /** A row with one iteration in each fork. */
    public static String jmhRow(String method, String mode, String unit, double... forks) {
        return "{\"benchmark\":\"a.B." + method + "\",\"mode\":\"" + mode
                + "\",\"threads\":1,\"primaryMetric\":{\"score\":"
                + Arrays.stream(forks).average().orElseThrow() + ",\"scoreError\":\"NaN\",\"scoreUnit\":\"" + unit
                + "\",\"rawData\":" + Arrays.stream(forks).mapToObj(List::of).toList() + "}}";
    }
}
