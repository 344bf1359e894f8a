package dev.pgduel.report.render;

import dev.pgduel.report.document.Report;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;

/** Writes a report as one page with no script, which needs no other file and no network. */
public final class Html {
    private Html() {}

    public static String of(Report report) {
        StringOutput page = new StringOutput();
        TemplateEngine.createPrecompiled(ContentType.Html).render("report.jte", report, page);
        return page.toString();
    }
}
