package dev.pgduel.analysis.read;

import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the session, the time and the login out of any {@code log_line_prefix}, whose shape it learns from examples. */
final class LogPrefix {
    private static final Pattern TIME =
            Pattern.compile("(\\d{4}-\\d\\d-\\d\\d[ T]\\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d{3}))?");
    private static final Pattern EPOCH = Pattern.compile("\\b(\\d{10})\\.(\\d{3})\\b(?![\\da-f])");
    private static final Pattern USER = Pattern.compile("\\b(?:user(?:name)?|usr)=([^\\s,;|\\]]*)|([\\w.$-]++)@");
    private static final Pattern DATABASE =
            Pattern.compile("\\b(?:db(?:name)?|database)=([^\\s,;|\\]]*)|@([\\w.$-]++)");

    /** The usual ways to write {@code %c} and {@code %p}, the surest first. */
    private static final List<Pattern> SESSIONS = Stream.of(
                    "(?<![\\w.])([\\da-f]{8}\\.[\\da-f]{1,8})(?![\\w.])",
                    "(?i)\\b(?:pid|proc\\w*)[=: ] *(\\d++)",
                    "(?<![\\w.:/+-]|\\d[:-])(?<!\\d\\d:)([1-9]\\d*+)(?![\\w./])|(?<=\\D[:-]|\\w\\[)([1-9]\\d*+)(?![\\w./])")
            .map(Pattern::compile)
            .toList();

    private final Pattern session;
    private final int place;
    private String lastSecond = "";
    private long lastMillis;

    private LogPrefix(Pattern session, int place) {
        this.session = session;
        this.place = place;
    }

    /** Takes the prefixes of some statements. It is empty if they hold no process or session id. */
    static Optional<LogPrefix> learn(List<String> examples) {
        for (Pattern pattern : SESSIONS) {
            List<List<String>> found = examples.stream()
                    .map(prefix -> pattern.matcher(withoutTimes(prefix))
                            .results()
                            .map(LogPrefix::value)
                            .toList())
                    .toList();
            // Among several numbers, a line number and a transaction id take more values than a process id does.
            Optional<Integer> place = IntStream.range(
                            0, found.stream().mapToInt(List::size).min().orElse(0))
                    .filter(at ->
                            found.stream().noneMatch(numbers -> numbers.get(at).equals("1")))
                    .boxed()
                    .min(Comparator.comparing((Integer at) ->
                                    !examples.get(0).contains("[" + found.get(0).get(at) + "]"))
                            .thenComparing(at -> found.stream()
                                    .map(numbers -> numbers.get(at))
                                    .distinct()
                                    .count()));
            if (place.isPresent()) {
                return Optional.of(new LogPrefix(pattern, place.get()));
            }
        }
        return Optional.empty();
    }

    private static String withoutTimes(String prefix) {
        return TIME.matcher(prefix).replaceAll(" ");
    }

    private static String value(MatchResult found) {
        return found.group(1) != null ? found.group(1) : found.group(2);
    }

    String session(String prefix) {
        Matcher found = session.matcher(withoutTimes(prefix));
        for (int at = 0; found.find(); at++) {
            if (at == place) {
                return value(found);
            }
        }
        return "";
    }

    /** The time that some text holds, whatever its zone, or -1. */
    long millis(String text) {
        Matcher time = TIME.matcher(text);
        if (!time.find()) {
            Matcher epoch = EPOCH.matcher(text);
            return epoch.find() ? Long.parseLong(epoch.group(1) + epoch.group(2)) : -1;
        }
        if (!time.group(1).equals(lastSecond)) {
            try {
                lastMillis = 1_000
                        * LocalDateTime.parse(time.group(1).replace(' ', 'T')).toEpochSecond(ZoneOffset.UTC);
            } catch (DateTimeException e) {
                return -1;
            }
            lastSecond = time.group(1);
        }
        return lastMillis + (time.group(2) == null ? 0 : Integer.parseInt(time.group(2)));
    }

    /** For the formats that have a field for each part. */
    static LogPrefix forTimes() {
        return new LogPrefix(SESSIONS.get(0), 0);
    }

    static String user(String prefix) {
        return first(USER, prefix);
    }

    static String database(String prefix) {
        return first(DATABASE, prefix);
    }

    private static String first(Pattern pattern, String prefix) {
        Matcher found = pattern.matcher(prefix);
        return (prefix.indexOf('@') >= 0 || prefix.indexOf('=') >= 0) && found.find() ? value(found) : "";
    }
}
