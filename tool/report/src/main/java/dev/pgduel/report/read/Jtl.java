package dev.pgduel.report.read;

import dev.pgduel.results.input.Layout;
import dev.pgduel.results.store.UnusableFileException;
import dev.pgduel.results.store.Warning;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;

/** Streams the samples of a JTL, as CSV or as XML, holding none of them. */
public final class Jtl {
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
        return layout.kind() == Layout.Kind.JTL_XML ? JtlXml.read(layout.path(), sink) : JtlCsv.read(layout, sink);
    }
}
