package dev.pgduel.logimport;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.pgduel.results.store.Json;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Writes a plain log as each platform hands it out. */
public enum Wrapped {
    PLAIN(line -> line + "\n"),
    WINDOWS(line -> line + "\r\n"),
    COMPOSE(line -> "db-1  | " + line + "\n"),
    COMPOSE_IN_COLOUR(line -> "\u001b[36mdb-1  | \u001b[0m" + line + "\n"),
    COMPOSE_WITH_TIMES(line -> "db-1  | " + Wrapped.TIME + " " + line + "\n"),
    DOCKER_WITH_TIMES(line -> Wrapped.TIME + " " + line + "\n"),
    DOCKER_JSON(line -> parts(line + "\n").stream()
            .map(part ->
                    Json.MAPPER
                                    .createObjectNode()
                                    .put("log", part)
                                    .put("stream", "stderr")
                                    .put("time", Wrapped.TIME) + "\n")
            .collect(joining())),
    KUBERNETES_NODE(line -> {
        List<String> parts = parts(line);
        return IntStream.range(0, parts.size())
                .mapToObj(i -> Wrapped.TIME + " stderr " + (i + 1 < parts.size() ? "P " : "F ") + parts.get(i) + "\n")
                .collect(joining());
    }),
    KUBECTL(line -> "[pod/db-0/postgres] " + line + "\n"),
    JOURNALCTL(line -> "Mar  4 10:00:00 host postgres[777]: " + line.replaceFirst("^\t", " ".repeat(8)) + "\n"),
    JOURNAL_JSON(line -> Json.MAPPER
                    .createObjectNode()
                    .put("__REALTIME_TIMESTAMP", "1741082400000000")
                    .put("_PID", "777")
                    .put("MESSAGE", line)
            + "\n"),
    SYSLOG(null),
    CLOUD_SQL(null),
    CLOUD_SQL_ARRAY(null);

    private static final String TIME = "2025-03-04T10:00:00.123456789Z";

    @SuppressWarnings("ImmutableEnumChecker")
    private final UnaryOperator<String> ofLine;

    Wrapped(UnaryOperator<String> ofLine) {
        this.ofLine = ofLine;
    }

    /** Takes a log whose prefix has the process id in brackets. */
    public String of(String log) {
        if (ofLine != null) {
            return Arrays.stream(log.split("\n")).map(ofLine).collect(joining());
        }
        List<String> messages =
                List.of(log.stripTrailing().split(this == SYSLOG ? "\n(?!\t|.*(DETAIL|STATEMENT):  )" : "\n(?!\t)"));
        if (this == SYSLOG) {
            return IntStream.range(0, messages.size())
                    .mapToObj(i -> syslog(i + 1, messages.get(i)))
                    .collect(joining());
        }
        List<ObjectNode> records = messages.stream()
                .map(message -> Json.MAPPER
                        .createObjectNode()
                        .put("textPayload", message.replace("\n\t", "\n"))
                        .put("timestamp", TIME))
                .toList();
        return this == CLOUD_SQL ? records.stream().map(each -> each + "\n").collect(joining()) : Json.pretty(records);
    }

    private static List<String> parts(String line) {
        return List.of(line.split("(?s)(?<=\\G.{200})"));
    }

    /** One chunk for each line, and a long line in chunks of 900 bytes that end before a space where they can. */
    private static String syslog(int number, String message) {
        String pid = message.replaceFirst("(?s).*?\\[(\\d+)].*", "$1");
        StringBuilder text = new StringBuilder();
        int chunk = 0;
        for (String line : message.split("\n", -1)) {
            for (String rest = line; !rest.isEmpty(); ) {
                int space = rest.lastIndexOf(' ', 900);
                int end = rest.length() <= 900 ? rest.length() : space > 0 ? space : 900;
                text.append("Mar  4 10:00:00 host postgres[" + pid + "]: [" + number + "-" + ++chunk + "] "
                        + rest.substring(0, end).replace("\t", "#011") + "\n");
                rest = rest.substring(end);
            }
        }
        return text.toString();
    }
}
