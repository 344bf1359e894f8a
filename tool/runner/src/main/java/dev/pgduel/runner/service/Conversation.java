package dev.pgduel.runner.service;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.pgduel.workload.requests.ReplyValue;
import dev.pgduel.workload.requests.Request;
import java.net.HttpCookie;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** What a client remembers from one request to the next: the cookies, the values of replies, and the values of {@code --param}. */
final class Conversation {
    final Map<String, String> params = new HashMap<>();
    final Map<ReplyValue, String> replies = new HashMap<>();

    /** The cookies by their names and paths. Every request goes to one server, so their domains do not matter. */
    private final Map<List<String>, String> cookies = new LinkedHashMap<>();

    /** Returns a copy, without the values of {@code --param}. */
    Conversation copy() {
        Conversation copy = new Conversation();
        copy.replies.putAll(replies);
        copy.cookies.putAll(cookies);
        return copy;
    }

    /** The value of the header {@code Cookie} for a path, which is empty if no cookie is due. */
    String cookiesFor(String target) {
        return cookies.entrySet().stream()
                .filter(each -> target.startsWith(each.getKey().get(1)))
                .map(each -> each.getKey().get(0) + "=" + each.getValue())
                .collect(joining("; "));
    }

    /** Takes a header {@code Set-Cookie} from the reply to a path. One that cannot be read is ignored, as in a browser. */
    void setCookie(String header, String target) {
        try {
            for (HttpCookie cookie : HttpCookie.parse(header)) {
                List<String> key = List.of(
                        cookie.getName(),
                        requireNonNullElse(cookie.getPath(), target.replaceFirst("/[^/?]*(\\?.*)?$", "")));
                // HttpCookie takes the quotes off a value, and a server expects them back.
                String value =
                        header.contains(cookie.getName() + "=\"") ? "\"" + cookie.getValue() + "\"" : cookie.getValue();
                cookies.compute(key, (same, earlier) -> cookie.hasExpired() ? null : value);
            }
        } catch (IllegalArgumentException e) {
            // The server gets no such cookie back.
        }
    }

    /** The cookies and the replies' values, any of which may be a token. */
    Stream<String> secrets() {
        return Stream.concat(cookies.values().stream(), replies.values().stream())
                .filter(value -> value.length() >= Request.SHORTEST_SECRET);
    }
}
