package dev.pgduel.report.read;

import static java.util.Objects.requireNonNull;

import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Lets an XML parser read what JMeter writes for a binary body: control characters, raw or as references, which XML
 * forbids. Every ampersand is hidden from the parser, so it sees no reference at all, and {@link #unescape} reads them.
 */
final class LenientXml extends FilterReader {
    /** A noncharacter, which XML allows and no text holds. */
    private static final char AMPERSAND = '\uFDD0';

    private static final Pattern REFERENCE =
            Pattern.compile(AMPERSAND + "(?:#x([0-9a-fA-F]{1,5})|#(\\d{1,6})|(amp|lt|gt|quot|apos));");
    private static final Map<String, String> ENTITIES =
            Map.of("amp", "&", "lt", "<", "gt", ">", "quot", "\"", "apos", "'");

    LenientXml(Reader text) {
        super(text);
    }

    @Override
    public int read(char[] buffer, int offset, int length) throws IOException {
        int count = super.read(buffer, offset, length);
        for (int at = offset; at < offset + count; at++) {
            char read = buffer[at];
            boolean forbidden = (read < ' ' && read != '\t' && read != '\n' && read != '\r') || read >= '\uFFFE';
            buffer[at] = read == '&' ? AMPERSAND : forbidden ? ' ' : read;
        }
        return count;
    }

    static String unescape(String value) {
        return value.indexOf(AMPERSAND) < 0
                ? value
                : REFERENCE
                        .matcher(value)
                        .replaceAll(reference -> Matcher.quoteReplacement(
                                reference.group(3) != null
                                        ? requireNonNull(ENTITIES.get(reference.group(3)))
                                        : Character.toString(
                                                reference.group(1) != null
                                                        ? Integer.parseInt(reference.group(1), 16)
                                                        : Integer.parseInt(reference.group(2)))))
                        .replace(AMPERSAND, '&');
    }
}
