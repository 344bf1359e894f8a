package dev.pgduel.api;

/** Finds where each token of some SQL ends, by PostgreSQL's lexical rules. A quote that is never closed is a token by itself. */
final class Lexer {
    private static final int LONGEST_PLACEHOLDER = 10;

    private Lexer() {}

    /** The offset after the token that starts at an offset inside the text. */
    static int endOfToken(String text, int at) {
        char first = text.charAt(at);
        char second = charAt(text, at + 1);
        if (first == '\'' || first == '"') {
            return Math.max(at + 1, endOfQuoted(text, at, false));
        }
        if ((first == 'e' || first == 'E') && second == '\'') {
            return Math.max(at + 1, endOfQuoted(text, at + 1, true));
        }
        if (startsWord(first)) {
            return endOfWord(text, at, true);
        }
        if (isDigit(first) || (first == '.' && isDigit(second))) {
            return endOfNumber(text, at);
        }
        if (first == '$') {
            return isDigit(second)
                    ? Math.min(endOfDigits(text, at + 1), at + LONGEST_PLACEHOLDER)
                    : endOfDollarQuoted(text, at);
        }
        if (first == '-' && second == '-') {
            return endOfLine(text, at);
        }
        if (first == '/' && second == '*') {
            return endOfComment(text, at);
        }
        return first == '?' && second == '?' ? at + 2 : at + Character.charCount(text.codePointAt(at));
    }

    /** Gives -1 if the quote is never closed. A doubled quote closes nothing. */
    private static int endOfQuoted(String text, int start, boolean hasEscapes) {
        char quote = text.charAt(start);
        for (int at = start + 1; at < text.length(); at++) {
            char each = text.charAt(at);
            if ((each == '\\' && hasEscapes) || (each == quote && charAt(text, at + 1) == quote)) {
                at++;
            } else if (each == quote) {
                return at + 1;
            }
        }
        return -1;
    }

    private static int endOfDollarQuoted(String text, int start) {
        int endOfTag = endOfWord(text, start + 1, false);
        if (charAt(text, endOfTag) != '$') {
            return start + 1;
        }
        String quote = text.substring(start, endOfTag + 1);
        int closing = text.indexOf(quote, endOfTag + 1);
        return closing < 0 ? start + 1 : closing + quote.length();
    }

    private static int endOfWord(String text, int start, boolean takesDollars) {
        int at = start;
        while (startsWord(charAt(text, at)) || isDigit(charAt(text, at)) || (takesDollars && charAt(text, at) == '$')) {
            at++;
        }
        return at;
    }

    private static int endOfNumber(String text, int start) {
        int at = endOfDigits(text, start);
        if (charAt(text, at) == '.' && charAt(text, at + 1) != '.') {
            at = endOfDigits(text, at + 1);
        }
        int exponent = charAt(text, at + 1) == '-' || charAt(text, at + 1) == '+' ? at + 2 : at + 1;
        return Character.toLowerCase(charAt(text, at)) == 'e' && isDigit(charAt(text, exponent))
                ? endOfDigits(text, exponent)
                : at;
    }

    private static int endOfDigits(String text, int start) {
        int at = start;
        while (isDigit(charAt(text, at))) {
            at++;
        }
        return at;
    }

    private static int endOfLine(String text, int start) {
        int at = start;
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
            at++;
        }
        return at;
    }

    /** Block comments nest. */
    private static int endOfComment(String text, int start) {
        int depth = 0;
        int at = start;
        do {
            int step = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
            depth += step;
            at += step == 0 ? 1 : 2;
        } while (depth > 0 && at < text.length());
        return at;
    }

    private static boolean startsWord(char each) {
        return each == '_' || Character.isLetter(each);
    }

    private static boolean isDigit(char each) {
        return each >= '0' && each <= '9';
    }

    private static char charAt(String text, int at) {
        return at < text.length() ? text.charAt(at) : ' ';
    }
}
