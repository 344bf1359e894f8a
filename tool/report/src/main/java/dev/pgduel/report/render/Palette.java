package dev.pgduel.report.render;

import static java.util.stream.Collectors.joining;

import dev.pgduel.report.document.Chart;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Stroke;
import java.util.stream.Stream;

/** The look of charts. The contenders' colours are Okabe and Ito's, which colour-blind readers can tell apart. */
final class Palette {
    static final Color PAPER = new Color(255, 255, 254);
    static final Color INK = new Color(34, 38, 43);
    static final Color RULE = new Color(221, 225, 230);
    static final Font FONT = new Font(Font.SANS_SERIF, Font.PLAIN, 12);

    /** Swaps the three neutral colours where the reader prefers a dark page. */
    static final String DARK_STYLE = "@media (prefers-color-scheme: dark){" + dark(PAPER, "#14171c")
            + dark(INK, "#e2e6eb") + dark(RULE, "#363c45") + "}";

    private static final int[] COLOURS = {0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0xD55E00, 0x56B4E9, 0xB8A800};

    private Palette() {}

    static Color colour(int index) {
        return new Color(index == Chart.GREY ? 0x8A8F98 : COLOURS[index % COLOURS.length]);
    }

    /** Dashed for the control, and for contenders that have to share a colour. */
    static Stroke stroke(int index) {
        float[] dashes = index == Chart.GREY
                ? new float[] {5, 4}
                : index < COLOURS.length ? null : new float[] {2f * Math.floorDiv(index, COLOURS.length), 4};
        return new BasicStroke(2, BasicStroke.CAP_ROUND, BasicStroke.JOIN_ROUND, 1, dashes, 0);
    }

    private static String dark(Color light, String dark) {
        String rgb = "rgb(" + light.getRed() + "," + light.getGreen() + "," + light.getBlue() + ")";
        return Stream.of("fill", "stroke")
                .map(paint -> "[" + paint + "='" + rgb + "']{" + paint + ":" + dark + "}")
                .collect(joining());
    }
}
