package dev.pgduel.results.text;

import java.util.regex.Pattern;

/** Keeps passwords out of text that pgduel repeats, such as a JMH parameter or a mistyped option. */
public final class Passwords {
    public static final String STARS = "****";
    /** A name that holds one of these is a secret's. */
    private static final String WORDS = "password|passwd|passphrase|pwd|secret|credential|api.?key";

    private static final Pattern IN_URL = Pattern.compile("(:/+[^:/@\\s]*+:)\\S{0,256}@");
    /** A login with no password may be a token, as in the URL of an error tracker. */
    private static final Pattern TOKEN_IN_URL = Pattern.compile("(://)[^:/@\\s]++@");

    private static final Pattern IN_SETTING =
            Pattern.compile("(?i)((?:" + WORDS + "|token)\\s*=\\s*)('[^']*'|[^\\s&']+)");

    private static final Pattern IN_ARGUMENT =
            Pattern.compile("(?is)((?:" + WORDS + "|pass|token|key|auth|header)[\\w.-]{0,80}+=).+");

    private Passwords() {}

    public static String hide(String text) {
        return IN_SETTING
                .matcher(IN_URL.matcher(text).replaceAll("$1" + STARS + "@"))
                .replaceAll("$1" + STARS);
    }

    /** A value that may be a password as a whole, by its name. */
    public static String hide(String name, String value) {
        return name.matches("(?is).*(" + WORDS + ").*|(.*[^a-z])?(pass|token)|.*(?-i:[a-z](Pass|Token))")
                ? STARS
                : hide(value);
    }

    /** A JVM's argument. An agent's options have no common syntax, so all that follows a suspect name is hidden. */
    public static String hideInArgument(String argument) {
        String named = IN_ARGUMENT.matcher(argument).replaceFirst("$1" + STARS);
        return hide(TOKEN_IN_URL.matcher(named).replaceAll("$1" + STARS + "@"));
    }
}
