package dev.pgduel.analysis.read;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pgduel.analysis.UnusableFileException;
import dev.pgduel.analysis.run.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Streams the samples of a JTL, as CSV or as XML, holding none of them. */
public final class Jtl {
    static final int DEEPEST_NESTING = 64;

    /** A saved response may be large. */
    private static final int LONGEST_ELEMENT = 16 << 20;

    private static final List<String> COLUMNS =
            List.of("timeStamp", "elapsed", "label", "success", "responseCode", "responseMessage");
    /** Where JMeter puts those columns by default, for a file with no header. */
    private static final int[] DEFAULT_PLACES = {0, 1, 2, 7, 3, 4};

    private static final DateTimeFormatter WRITTEN_TIME =
            DateTimeFormatter.ISO_LOCAL_DATE_TIME.withZone(ZoneOffset.UTC);

    private Jtl() {}

    /** Reads a file that is known to be a JTL. */
    public static void read(Path path, Consumer<JtlSample> sink) {
        try {
            read(Layout.of(path), sink);
        } catch (IOException e) {
            throw UnusableFileException.of("read", path, e);
        }
    }

    static List<Warning> read(Layout layout, Consumer<JtlSample> sink) throws IOException {
        return layout.kind() == Layout.Kind.JTL_XML ? fromXml(layout.path(), sink) : fromCsv(layout, sink);
    }

    private static List<Warning> fromCsv(Layout layout, Consumer<JtlSample> sink) throws IOException {
        try (Records records = new Records(layout)) {
            Records.Row first = records.header();
            boolean bare = layout.kind() == Layout.Kind.JTL_BARE;
            int[] at = bare
                    ? DEFAULT_PLACES
                    : COLUMNS.stream().mapToInt(first::find).toArray();
            if (at[2] < 0 || at[3] < 0) {
                throw records.file.problem(
                        first.line(), "a JTL needs the columns label and success. Have JMeter save them.");
            }
            int width = bare ? Math.max(first.filled(), at[3] + 1) : first.filled();
            for (Records.Row row = bare ? first : records.next(); row != null; row = records.next()) {
                if (row.get(at[0]).equalsIgnoreCase(COLUMNS.get(0))) {
                    continue; // The header again, where files were joined.
                }
                JtlSample sample;
                try {
                    if (row.size() < width || (row.size() > first.size() && !bare && row.filled() > first.size())) {
                        throw new IllegalArgumentException(
                                "it has " + row.size() + " values where " + width + " are due");
                    }
                    sample = sample(
                            row.get(at[0]),
                            row.get(at[1]),
                            row.get(at[2]),
                            row.get(at[3]),
                            row.get(at[4]),
                            row.get(at[5]));
                } catch (IllegalArgumentException e) {
                    records.reject(
                            row,
                            e.getMessage()
                                    + (bare
                                            ? ". With no header, JMeter's default columns are assumed: add the header line."
                                            : ". Mend the line, or remove it."));
                    continue;
                }
                sink.accept(sample);
            }
            return records.warnings();
        }
    }

    private static List<Warning> fromXml(Path path, Consumer<JtlSample> sink) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // With no DTD, the only entities are the likes of &amp;, which newer JDKs count against these limits.
        factory.setProperty("jdk.xml.maxGeneralEntitySizeLimit", 0);
        factory.setProperty("jdk.xml.totalEntitySizeLimit", 0);
        try (TextFile file = new TextFile(path).limit("element", LONGEST_ELEMENT)) {
            try {
                walk(factory.createXMLStreamReader(file), file, sink);
                return List.of();
            } catch (XMLStreamException e) {
                if (file.ended()) {
                    return List.of(file.cutOff());
                }
                throw file.problem(
                        e.getLocation() == null ? 1 : e.getLocation().getLineNumber(),
                        "this is not well-formed XML ("
                                + String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", "")
                                + "). Mend it, or have JMeter write it again.");
            }
        }
    }

    /** A sample inside another is a part of it, such as a redirect, so only the outermost count. */
    private static void walk(XMLStreamReader xml, TextFile file, Consumer<JtlSample> sink) throws XMLStreamException {
        int depth = 0;
        JtlSample open = null;
        while (xml.hasNext()) {
            int event = xml.next();
            file.nextRecord();
            if (event == XMLStreamConstants.DTD) {
                throw file.problem(
                        "it has a DOCTYPE, which JMeter never writes and which could pull in other files. Remove it.");
            } else if (event == XMLStreamConstants.START_ELEMENT && ++depth > DEEPEST_NESTING) {
                throw file.problem(
                        xml.getLocation().getLineNumber(),
                        "its nesting is deeper than the limit of " + DEEPEST_NESTING + ".");
            } else if (event == XMLStreamConstants.START_ELEMENT && depth == 2) {
                UnaryOperator<String> attribute = name -> requireNonNullElse(xml.getAttributeValue(null, name), "")
                        .strip();
                try {
                    open = sample(
                            attribute.apply("ts"),
                            attribute.apply("t"),
                            attribute.apply("lb"),
                            attribute.apply("s"),
                            attribute.apply("rc"),
                            attribute.apply("rm"));
                } catch (IllegalArgumentException e) {
                    throw file.problem(
                            xml.getLocation().getLineNumber(),
                            e.getMessage() + ". A sample needs the attributes ts, t and s.");
                }
            } else if (event == XMLStreamConstants.END_ELEMENT && depth-- == 2) {
                sink.accept(requireNonNull(open));
            }
        }
    }

    private static JtlSample sample(
            String timestamp, String elapsed, String label, String success, String code, String message) {
        boolean succeeded = success.equalsIgnoreCase("true");
        if (!succeeded && !success.equalsIgnoreCase("false")) {
            throw new IllegalArgumentException("its success is " + TextFile.quoted(success) + ", not true or false");
        }
        long millis = digits(elapsed);
        if (millis < 0 || millis > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    "its elapsed time is " + TextFile.quoted(elapsed) + ", not whole milliseconds");
        }
        return new JtlSample(epochMillis(timestamp), (int) millis, label, succeeded, code, message);
    }

    private static long epochMillis(String timestamp) {
        long millis = digits(timestamp);
        try {
            return millis >= 0
                    ? millis
                    : Instant.from(WRITTEN_TIME.parse(timestamp
                                    .replace('/', '-')
                                    .replace(' ', 'T')
                                    .replace("Z", "")))
                            .toEpochMilli();
        } catch (DateTimeException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "its timestamp is " + TextFile.quoted(timestamp)
                            + ", neither milliseconds since 1970 (which a spreadsheet may have rounded) nor yyyy/MM/dd HH:mm:ss.SSS",
                    e);
        }
    }

    /** A whole number of up to 15 digits, or -1. A data frame may have saved it with ".0". */
    private static long digits(String written) {
        String text = written.endsWith(".0") ? written.substring(0, written.length() - 2) : written;
        return text.isEmpty() || text.length() > 15 || !text.chars().allMatch(c -> c >= '0' && c <= '9')
                ? -1
                : Long.parseLong(text);
    }
}
