package dev.pgduel.report.read;

import dev.pgduel.results.input.TextFile;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Reads one file's numbers, with a decimal point or a decimal comma, as the file as a whole shows. */
final class Decimals {
    private static final Pattern WITH_POINT =
            Pattern.compile("[-+]?(\\d*|[1-9]\\d{0,2}(,\\d{3})+)(\\.\\d*)?([eE][-+]?\\d{1,3})?");

    private static final Pattern GROUPING = Pattern.compile("(?<=\\d)[\\h'’](?=\\d{3}(\\D|$))");

    private final TextFile file;
    private final boolean decimalComma;

    /** A number as written, with its line. */
    record Written(String text, long line) {
        /** Without the spaces and apostrophes that only group digits. */
        String digits() {
            return GROUPING.matcher(text).replaceAll("");
        }
    }

    /** Decides from all the numbers, and refuses a file whose numbers could be read in two ways. */
    Decimals(TextFile file, char separator, List<Written> numbers) {
        this.file = file;
        Optional<Written> point = numbers.stream()
                .filter(number -> fits(number, false) && !fits(number, true))
                .findFirst();
        Optional<Written> comma = numbers.stream()
                .filter(number -> fits(number, true) && !fits(number, false))
                .findFirst();
        if (point.isPresent() && comma.isPresent()) {
            throw file.problem(
                    comma.get().line,
                    TextFile.quoted(comma.get().text) + " has a decimal comma, but " + TextFile.quoted(point.get().text)
                            + " on line " + point.get().line + " has a decimal point. Use one of them throughout.");
        }
        decimalComma = comma.isPresent();
        if (point.isEmpty() && comma.isEmpty()) {
            // Between commas, a bare point is a decimal point.
            numbers.stream()
                    .filter(number ->
                            fits(number, true) && number.text.matches(separator == ',' ? ".*,.*" : ".*[.,].*"))
                    .findFirst()
                    .ifPresent(number -> {
                        throw file.problem(
                                number.line,
                                TextFile.quoted(number.text)
                                        + " could have a decimal mark or a thousands separator, and no other"
                                        + " number settles it. Save the file with no thousands separators, or with other than three decimals.");
                    });
        }
    }

    double read(Written number) {
        double value = fits(number, decimalComma)
                ? Double.parseDouble(asWithPoint(number, decimalComma).replace(",", ""))
                : Double.NaN;
        if (!Double.isFinite(value)) {
            throw file.problem(
                    number.line,
                    TextFile.quoted(number.text)
                            + " is not a number. Leave only the number in that cell, or remove the line.");
        }
        return value;
    }

    private static boolean fits(Written number, boolean decimalComma) {
        return number.text.length() < 400
                && number.text.matches("[-+]?[.,]?\\d.*")
                && WITH_POINT.matcher(asWithPoint(number, decimalComma)).matches();
    }

    private static String asWithPoint(Written number, boolean decimalComma) {
        return decimalComma
                ? number.digits().replace('.', '\0').replace(',', '.').replace('\0', ',')
                : number.digits();
    }
}
