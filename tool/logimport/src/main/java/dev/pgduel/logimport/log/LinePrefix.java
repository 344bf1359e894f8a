package dev.pgduel.logimport.log;

import dev.pgduel.api.BadInputException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads the session, the time and the login out of what {@code log_line_prefix} puts before each entry. */
sealed interface LinePrefix {
    String ASK = "Give the server's log_line_prefix with --log-line-prefix.";

    /**
     * Parses a line's prefix, or returns empty if the text does not match. The session is empty if the prefix names
     * none.
     */
    Optional<LogEntry.Origin> read(String prefix);

    /** The prefix that the user has given. */
    final class Given implements LinePrefix {
        private static final Pattern ESCAPE = Pattern.compile("(?s)%(-?\\d*)(.)|[^%]+");
        private static final String TIME = "\\d{4}-\\d\\d-\\d\\d \\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?(?: [\\w+:-]+)?";

        private final Pattern pattern;
        private final List<Character> groups = new ArrayList<>();
        private final Timestamps times = new Timestamps();

        Given(String setting) {
            StringBuilder regex = new StringBuilder();
            String closing = "";
            for (Matcher part = ESCAPE.matcher(setting.stripTrailing()); part.find(); ) {
                char letter = part.group(2) == null ? ' ' : part.group(2).charAt(0);
                if (part.group(2) == null || letter == '%') {
                    regex.append(Pattern.quote(letter == '%' ? "%" : part.group()));
                } else if (letter == 'q') {
                    regex.append("(?:");
                    closing += ")?";
                } else {
                    String padding = part.group(1).isEmpty() ? "" : " *";
                    regex.append(padding + "(" + valueOf(letter) + ")" + padding);
                    groups.add(letter);
                }
            }
            // A shell or a copy from the configuration easily loses the space at the end.
            pattern = Pattern.compile(regex + closing + " *");
        }

        private static String valueOf(char letter) {
            return switch (letter) {
                case 'm', 't', 's' -> TIME;
                case 'n' -> "\\d+\\.\\d+";
                case 'p', 'l', 'x', 'Q' -> "-?\\d+";
                case 'P' -> "\\d*";
                case 'c' -> "[\\da-f]+\\.[\\da-f]+";
                case 'v' -> "(?:-?\\d+/\\d+)?";
                case 'e' -> "\\w{5}";
                case 'u', 'd', 'a', 'r', 'h', 'b', 'i', 'L' -> ".{0,300}?";
                default ->
                    throw new BadInputException("--log-line-prefix has %" + letter
                            + ", which PostgreSQL does not know. Copy it from SHOW log_line_prefix.");
            };
        }

        @Override
        public Optional<LogEntry.Origin> read(String prefix) {
            Matcher found = pattern.matcher(prefix);
            if (!found.matches()) {
                return Optional.empty();
            }
            Function<String, String> firstOf = letters -> letters.chars()
                    .map(letter -> groups.indexOf((char) letter))
                    .filter(group -> group >= 0 && found.group(group + 1) != null)
                    .mapToObj(group -> found.group(group + 1))
                    .findFirst()
                    .orElse("");
            return Optional.of(new LogEntry.Origin(
                    firstOf.apply("cp"),
                    times.latest(firstOf.apply("mnt")),
                    firstOf.apply("u"),
                    firstOf.apply("d"),
                    firstOf.apply("v")));
        }
    }

    /** A prefix whose parts are recognised by their form. */
    final class Recognised implements LinePrefix {
        private static final Pattern USER =
                Pattern.compile("\\b(?:user(?:name)?|usr)=([^\\s,;|\\]]*)|(?<![\\w.$-])([\\w.$-]++)@");
        private static final Pattern DATABASE =
                Pattern.compile("\\b(?:db(?:name)?|database)=([^\\s,;|\\]]*)|@([\\w.$-]++)");
        private static final Pattern TRANSACTION = Pattern.compile("(?<![\\w./])(\\d++/\\d++)(?![\\w./])");

        /** The ways to write {@code %c} and {@code %p}, the surest first. */
        private static final List<Pattern> SESSIONS = Stream.of(
                        "(?<![\\w.])([\\da-f]{8}\\.[\\da-f]{1,8})(?![\\w.])",
                        "(?i)\\b(?:pid|proc\\w*)[=: ] *(\\d++)",
                        "\\[(\\d++)]",
                        "\\[(\\d++)-\\d++]",
                        "(?<![\\w./(+-])(\\d++)(?![\\w./])")
                .map(Pattern::compile)
                .toList();

        private static final Pattern NO_SESSION = Pattern.compile("(?!)");

        /** A number that differs in this many entries in a row is a line counter, and not a session. */
        private static final int ENTRIES_OF_A_COUNTER = 50;

        private static final int MOST_CACHED = 10_000;

        private final Pattern session;
        private final int place;
        private final int candidates;
        private final Timestamps times = new Timestamps();
        private final Map<String, Optional<LogEntry.Origin>> byRest = new HashMap<>();

        private Recognised(Pattern session, int place, int candidates) {
            this.session = session;
            this.place = place;
            this.candidates = candidates;
        }

        /** Learns from the prefixes of some statements. It is empty if more than one of their numbers could be the process id. */
        static Optional<LinePrefix> from(List<String> examples) {
            boolean hasNumbers = false;
            for (Pattern form : SESSIONS) {
                List<List<String>> found = examples.stream()
                        .map(prefix -> all(form, Timestamps.TIME.matcher(prefix).replaceAll(" ")))
                        .toList();
                int fewest = found.stream().mapToInt(List::size).min().orElse(0);
                List<Integer> places = IntStream.range(0, fewest)
                        .filter(place -> mayBeSessions(
                                found.stream().map(each -> each.get(place)).toList()))
                        .boxed()
                        .toList();
                if (!places.isEmpty()) {
                    return places.size() == 1 && found.stream().allMatch(each -> each.size() == fewest)
                            ? Optional.of(new Recognised(form, places.get(0), fewest))
                            : Optional.empty();
                }
                hasNumbers |= fewest > 0;
            }
            return hasNumbers ? Optional.empty() : Optional.of(withoutSession());
        }

        static LinePrefix withoutSession() {
            return new Recognised(NO_SESSION, -1, 0);
        }

        /** No session has the process id 0 or 1, while a transaction id may be 0 and a line number starts at 1. */
        private static boolean mayBeSessions(List<String> values) {
            return !values.contains("0")
                    && !values.contains("1")
                    && (values.size() < ENTRIES_OF_A_COUNTER
                            || Set.copyOf(values).size() < values.size());
        }

        private static List<String> all(Pattern form, String text) {
            return form.matcher(text).results().map(found -> found.group(1)).toList();
        }

        @Override
        public Optional<LogEntry.Origin> read(String prefix) {
            long latest = -1;
            StringBuilder rest = new StringBuilder();
            int start = 0;
            for (Matcher time = Timestamps.TIME.matcher(prefix); time.find(); start = time.end()) {
                latest = Math.max(latest, times.of(time));
                rest.append(prefix, start, time.start()).append(' ');
            }
            if (byRest.size() > MOST_CACHED) {
                byRest.clear();
            }
            long millis = latest;
            return byRest.computeIfAbsent(
                            rest.append(prefix, start, prefix.length()).toString(), this::withoutTime)
                    .map(known -> new LogEntry.Origin(
                            known.session(), millis, known.user(), known.database(), known.transaction()));
        }

        private Optional<LogEntry.Origin> withoutTime(String rest) {
            List<String> found = all(session, rest);
            return found.size() != candidates
                    ? Optional.empty()
                    : Optional.of(new LogEntry.Origin(
                            place < 0 ? "" : found.get(place),
                            -1,
                            first(USER, rest),
                            first(DATABASE, rest),
                            first(TRANSACTION, rest)));
        }

        private static String first(Pattern pattern, String text) {
            Matcher found = pattern.matcher(text);
            return !found.find() ? "" : found.group(1) != null ? found.group(1) : found.group(2);
        }
    }
}
