package dev.pgduel.results.text;

/** Keeps control characters out of text that pgduel repeats. */
public final class Printable {
    private Printable() {}

    /** Text with nothing in it that a terminal or an XML parser would act on. */
    public static String oneLine(String text) {
        return text.replaceAll("[\\p{Cc}\\p{Cs}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069\\uFFFE\\uFFFF]+", " ");
    }
}
