package dev.pgduel.format.text;

import java.util.regex.Pattern;

/** Keeps passwords out of text that pgduel repeats, such as a JMH parameter or a mistyped option. */
public final class Passwords {
    private static final String STARS = "****";
    private static final Pattern IN_URL = Pattern.compile("(:/+[^:/@\\s]*+:)\\S{0,256}@");
    private static final Pattern IN_SETTING =
            Pattern.compile("(?i)((?:password|passwd|pwd|secret|token|api_?key)\\s*=\\s*)('[^']*'|[^\\s&']+)");

    private Passwords() {}

    public static String hide(String text) {
        return IN_SETTING
                .matcher(IN_URL.matcher(text).replaceAll("$1" + STARS + "@"))
                .replaceAll("$1" + STARS);
    }

    /** A value that may be a password as a whole, by its name. */
    public static String hide(String name, String value) {
        return name.matches(
                        "(?is).*(password|passwd|passphrase|pwd|secret|credential|api.?key).*|(.*[^a-z])?(pass|token)|.*(?-i:[a-z](Pass|Token))")
                ? STARS
                : hide(value);
    }
}
