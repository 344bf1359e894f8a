package dev.pgduel.report.read;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.results.input.TextFile;
import dev.pgduel.results.store.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;

/** Reads a JTL that is XML. */
final class JtlXml {
    static final int DEEPEST_NESTING = 64;

    /** A saved response may be large. */
    private static final int LONGEST_ELEMENT = 16 << 20;

    private JtlXml() {}

    static List<Warning> read(Path path, Consumer<JtlSample> sink) throws IOException {
        XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);

        try (TextFile file = new TextFile(path).limit("element", LONGEST_ELEMENT)) {
            try {
                walk(factory.createXMLStreamReader(new LenientXml(file)), file, sink);
                return List.of();
            } catch (XMLStreamException e) {
                if (file.ended()) {
                    return List.of(file.cutOff());
                }
                throw file.problem(
                        e.getLocation() == null ? 1 : e.getLocation().getLineNumber(),
                        "this is not well-formed XML ("
                                + String.valueOf(e.getMessage()).replaceFirst("(?s).*Message: ", "")
                                + "). Fix it, or have JMeter write it again.");
            }
        }
    }

    /** A sample inside another is a part of it, such as a redirect, and does not count. One inside a transaction does. */
    private static void walk(XMLStreamReader xml, TextFile file, Consumer<JtlSample> sink) throws XMLStreamException {
        int depth = 0;
        Deque<JtlSample> open = new ArrayDeque<>();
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
            } else if (event == XMLStreamConstants.START_ELEMENT
                    && depth == open.size() + 2
                    && (open.isEmpty()
                            || (open.element().isTransaction()
                                    && xml.getLocalName().matches("sample|httpSample")))) {
                open.push(sample(xml, file));
            } else if (event == XMLStreamConstants.END_ELEMENT && depth-- == open.size() + 1 && !open.isEmpty()) {
                sink.accept(open.pop());
            }
        }
    }

    private static JtlSample sample(XMLStreamReader xml, TextFile file) {
        UnaryOperator<String> attribute =
                name -> LenientXml.unescape(requireNonNullElse(xml.getAttributeValue(null, name), ""))
                        .strip();
        try {
            return JtlSample.parse(
                    attribute.apply("ts"),
                    attribute.apply("t"),
                    attribute.apply("lb"),
                    attribute.apply("s"),
                    attribute.apply("rc"),
                    attribute.apply("rm"),
                    attribute.apply("sc"),
                    attribute.apply("ec"));
        } catch (IllegalArgumentException e) {
            throw file.problem(
                    xml.getLocation().getLineNumber(), e.getMessage() + ". A sample needs the attributes ts, t and s.");
        }
    }
}
