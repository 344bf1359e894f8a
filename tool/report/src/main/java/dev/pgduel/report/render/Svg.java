package dev.pgduel.report.render;

import dev.pgduel.report.document.Chart;
import dev.pgduel.results.text.Printable;
import java.awt.Font;
import java.awt.font.FontRenderContext;
import java.awt.geom.Rectangle2D;
import java.io.StringWriter;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.transform.OutputKeys;
import javax.xml.transform.Transformer;
import javax.xml.transform.TransformerException;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.dom.DOMSource;
import javax.xml.transform.stream.StreamResult;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGIDGenerator;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.ui.HorizontalAlignment;
import org.jfree.chart.ui.RectangleInsets;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Draws a chart as SVG that stands alone or inside a page, and follows the reader's light or dark theme. */
public final class Svg {
    private static final int BAR_PIXELS = 22;
    private static final int STRIP_PIXELS = 180;

    /** Text does not scale well with a picture, so a phone gets a drawing of its own. */
    public enum Size {
        WIDE(860, 420, 48),
        NARROW(400, 360, 22);

        private final int width;
        private final int height;
        private final int longestName;

        Size(int width, int height, int longestName) {
            this.width = width;
            this.height = height;
            this.longestName = longestName;
        }
    }

    private Svg() {}

    /** Whether this JVM can lay out text, which needs the system's font libraries and one font. */
    public static boolean canDraw() {
        try {
            return Palette.FONT
                            .getStringBounds("x", new FontRenderContext(null, true, true))
                            .getWidth()
                    > 0;
        } catch (LinkageError | InternalError | RuntimeException e) {
            return false;
        }
    }

    public static String of(Chart chart, Size size) {
        JFreeChart drawing = new JFreeChart(
                Axes.shorten(chart.title(), 120),
                Palette.FONT.deriveFont(Font.BOLD, 14),
                Plots.of(chart, size.longestName),
                true);
        drawing.setBackgroundPaint(Palette.PAPER);
        drawing.getTitle().setPaint(Palette.INK);
        drawing.getTitle().setHorizontalAlignment(HorizontalAlignment.LEFT);
        drawing.getTitle().setTextAlignment(HorizontalAlignment.LEFT);
        drawing.getLegend().setBackgroundPaint(null);
        drawing.getLegend().setItemPaint(Palette.INK);
        drawing.getLegend().setItemFont(Palette.FONT);
        drawing.getLegend().setItemLabelPadding(new RectangleInsets(2, 3, 2, 10));
        int height = chart.kind() == Chart.Kind.BAR
                ? 100 + BAR_PIXELS * chart.x().categories().size()
                : chart.kind() == Chart.Kind.STRIP ? STRIP_PIXELS + (size == Size.NARROW ? 30 : 0) : size.height;
        try {
            Document document = DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .newDocument();
            SVGGraphics2D canvas = canvas(document, chart.name() + "-" + size.width + "-");
            drawing.draw(canvas, new Rectangle2D.Double(0, 0, size.width, height));
            Element root = canvas.getRoot();
            root.setAttribute("viewBox", "0 0 " + size.width + " " + height);
            root.setAttribute("width", Integer.toString(size.width));
            root.setAttribute("height", Integer.toString(height));
            root.setAttribute("role", "img");
            root.setAttribute("aria-label", Printable.oneLine(chart.title()));
            root.setAttribute("font-family", "sans-serif");
            root.appendChild(document.createElementNS(root.getNamespaceURI(), "style"))
                    .setTextContent(Palette.DARK_STYLE);
            StringWriter text = new StringWriter();
            Transformer writer = TransformerFactory.newDefaultInstance().newTransformer();
            writer.setOutputProperty(OutputKeys.OMIT_XML_DECLARATION, "yes");
            writer.transform(new DOMSource(root), new StreamResult(text));
            return text.toString();
        } catch (ParserConfigurationException | TransformerException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Charts share a page, so each one's ids get a prefix. */
    private static SVGGraphics2D canvas(Document document, String idPrefix) {
        SVGGeneratorContext context = SVGGeneratorContext.createDefault(document);
        context.setComment(null);
        context.setPrecision(2);
        context.setIDGenerator(new SVGIDGenerator() {
            @Override
            public String generateID(String prefix) {
                return super.generateID(idPrefix + prefix);
            }
        });
        return new SVGGraphics2D(context, false);
    }
}
