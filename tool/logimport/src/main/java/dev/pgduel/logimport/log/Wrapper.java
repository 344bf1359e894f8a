package dev.pgduel.logimport.log;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The envelope that a platform puts around each line of a log. Envelopes may be nested, and are tried in this order.
 */
enum Wrapper {
    /** This one is at the end of the line, so it has no start. */
    WINDOWS_LINE_END(""),
    DOCKER_JSON("\\{ ?\"log\" ?:"),
    JOURNAL_JSON("\\{.*\"__REALTIME_TIMESTAMP\" ?:"),
    CLOUD_SQL("\\{.*\"textPayload\" ?:"),
    /** The files of containerd and CRI-O. {@code P} marks a part of a long line. */
    KUBERNETES_NODE("(\\d{4}-\\d\\d-\\d\\dT\\S++) (std(?:out|err)) ([FP])(?: |$)"),
    /** A file of syslog, or what {@code journalctl} prints. */
    SYSLOG("(?:([A-Z][a-z]{2} [ \\d]?\\d \\d\\d:\\d\\d:\\d\\d)(?:\\.(\\d{3})\\d*+)?|(\\d{4}-\\d\\d-\\d\\dT\\S++))"
            + " (\\S++ [\\w.@/-]++)\\[(\\d++)]:(?: |$)"),
    /** As from {@code docker logs -t} and {@code kubectl logs --timestamps}. */
    TIMESTAMP("(\\d{4}-\\d\\d-\\d\\dT[\\d:.]++(?:Z|[-+][\\d:]++))(?: |$)"),
    KUBECTL_PREFIX("\\[(pod/[^]\\s]++)](?: |$)"),
    /** As from {@code docker compose logs}, with or without colours. */
    COMPOSE("(?:\\e\\[[\\d;]*+m)?([A-Za-z][\\w.@-]*+) ++\\|(?: \\e\\[0m|(?:\\e\\[0m)?(?: |$))");

    private final Pattern start;

    Wrapper(String start) {
        this.start = Pattern.compile(start);
    }

    /** The outermost wrapper that most of a log's first lines have. */
    static Optional<Wrapper> around(List<Line> head) {
        List<String> texts = head.stream()
                .map(Line::text)
                .filter(text -> !text.isEmpty() && !text.startsWith("\t"))
                .toList();
        return Arrays.stream(values())
                .filter(wrapper -> 2 * texts.stream().filter(wrapper::isAround).count() > texts.size())
                .findFirst();
    }

    private boolean isAround(String text) {
        return this == WINDOWS_LINE_END
                ? text.endsWith("\r")
                : start.matcher(text).lookingAt();
    }

    /** Takes this wrapper off each line. A line that lacks it is passed on as it is, as one of the last source's. */
    Consumer<Line> removed(Consumer<Line> next) {
        return new Removal(this, next);
    }

    private static final class Removal implements Consumer<Line> {
        private final Wrapper wrapper;
        private final Consumer<Line> next;
        private final Timestamps times = new Timestamps();
        private final SyslogChunks chunks;
        private final Map<String, StringBuilder> unfinished = new HashMap<>();
        private String lastSource = "";

        Removal(Wrapper wrapper, Consumer<Line> next) {
            this.wrapper = wrapper;
            this.next = line -> {
                lastSource = line.source();
                next.accept(line);
            };
            chunks = new SyslogChunks(this.next);
        }

        @Override
        public void accept(Line line) {
            String text = line.text();
            if (wrapper == WINDOWS_LINE_END) {
                next.accept(line.inner(text.endsWith("\r") ? text.substring(0, text.length() - 1) : text, "", -1));
                return;
            }
            Matcher found = wrapper.start.matcher(text);
            if (!found.lookingAt() || !unwrap(line, found, text.substring(found.end()))) {
                next.accept(new Line(line.number(), text, lastSource, -1, "", Line.Link.NEW_LINE));
            }
        }

        private boolean unwrap(Line line, Matcher found, String rest) {
            switch (wrapper) {
                case KUBERNETES_NODE ->
                    join(
                            line.inner(rest, found.group(2), times.latest(found.group(1))),
                            found.group(3).equals("F"));
                case SYSLOG -> {
                    long millis = found.group(1) != null
                            ? times.ofSyslog(found.group(1), found.group(2))
                            : times.latest(found.group(3));
                    chunks.take(line.inner(rest, found.group(4) + found.group(5), millis), found.group(5));
                }
                case TIMESTAMP -> next.accept(line.inner(rest, "", times.latest(found.group(1))));
                case KUBECTL_PREFIX, COMPOSE -> next.accept(line.inner(rest, found.group(1), -1));
                default -> {
                    return unwrap(line, line.json());
                }
            }
            return true;
        }

        private boolean unwrap(Line line, JsonNode json) {
            JsonNode held =
                    json.path(wrapper == DOCKER_JSON ? "log" : wrapper == CLOUD_SQL ? "textPayload" : "MESSAGE");
            if (!held.isTextual()) {
                return false;
            }
            String text = held.asText();
            if (wrapper == DOCKER_JSON) {
                boolean ends = text.endsWith("\n");
                join(
                        line.inner(
                                ends ? text.substring(0, text.length() - 1) : text,
                                json.path("stream").asText(),
                                times.latest(json.path("time").asText())),
                        ends);
            } else if (wrapper == CLOUD_SQL) {
                // One record holds a whole message. Its further lines may have lost the tab that marks them.
                String marked = text.matches("(?s).*\\n[^\\t].*") ? text.replace("\n", "\n\t") : text;
                long millis = times.latest(json.path("timestamp").asText());
                for (String each : marked.split("\n", -1)) {
                    next.accept(line.inner(each, "", millis));
                }
            } else {
                String pid = json.path("_PID").asText();
                chunks.take(
                        line.inner(text, pid, json.path("__REALTIME_TIMESTAMP").asLong(-1_000) / 1_000), pid);
            }
            return true;
        }

        /** Container runtimes split a line after 16 kB. */
        private void join(Line part, boolean isLast) {
            StringBuilder earlier = unfinished.remove(part.source());
            if (isLast) {
                next.accept(earlier == null ? part : part.inner(earlier + part.text(), "", -1));
            } else {
                unfinished.put(
                        part.source(),
                        ServerLog.withinLimit((earlier == null ? new StringBuilder() : earlier).append(part.text())));
            }
        }
    }
}
