package dev.pgduel.runner.service;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import dev.pgduel.harness.workload.Generator;
import dev.pgduel.runner.http.HttpCaller;
import dev.pgduel.workload.requests.ReplyValue;
import dev.pgduel.workload.requests.Request;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;

/** Sends single requests of a file to one service, as an editor would. */
final class RequestSender {
    private final Map<List<String>, Generator> params;
    private final HttpCaller caller;

    /** The values that later requests take from each request's reply, by that request's line. */
    private final Map<Integer, Set<ReplyValue>> wanted;

    RequestSender(List<Request> requests, Map<List<String>, Generator> params, HttpCaller caller) {
        this.params = params;
        this.caller = caller;
        wanted = requests.stream()
                .flatMap(request -> request.uses().stream())
                .collect(groupingBy(ReplyValue::source, toSet()));
    }

    /** Gives a conversation new values of every {@code --param}. */
    void draw(Conversation conversation, SplittableRandom random) {
        params.forEach((names, generator) -> {
            List<@Nullable Object> drawn = new ArrayList<>();
            generator.addTo(drawn, random);
            IntStream.range(0, names.size())
                    .forEach(i -> conversation.params.put(names.get(i), Objects.toString(drawn.get(i), "")));
        });
    }

    /** Returns a value that a later request needs, and that the latest reply to this one lacked. */
    Optional<ReplyValue> lacking(Request request, Conversation conversation) {
        return wanted.getOrDefault(request.line(), Set.of()).stream()
                .filter(value -> !conversation.replies.containsKey(value))
                .findFirst();
    }

    /** Sends a request, adds what its reply sets to the conversation, and returns the reply. */
    HttpCaller.Reply send(Request request, Conversation conversation, SplittableRandom random) {
        Request.Filled filled = request.filled(new Request.Values(conversation.params, conversation.replies, random));
        ClassicHttpRequest sent = caller.request(request.method(), filled.target());
        filled.headers().forEach(header -> sent.addHeader(header.getKey(), header.getValue()));
        String cookies = conversation.cookiesFor(filled.target());
        if (request.keepsCookies() && !cookies.isEmpty()) {
            Header own = sent.getFirstHeader("Cookie");
            sent.setHeader("Cookie", own == null ? cookies : own.getValue() + "; " + cookies);
        }
        if (!filled.body().isEmpty() || !request.isSafe()) {
            sent.setEntity(new ByteArrayEntity(filled.bytes(), null));
        }
        Set<ReplyValue> values = wanted.getOrDefault(request.line(), Set.of());
        conversation.replies.keySet().removeAll(values);
        HttpCaller.Reply reply = caller.send(sent, !values.isEmpty());
        Stream.of(reply.head().getHeaders("Set-Cookie"))
                .filter(any -> request.keepsCookies())
                .forEach(header -> conversation.setCookie(header.getValue(), filled.target()));
        for (ReplyValue value : request.accepts(reply.status()) ? values : Set.<ReplyValue>of()) {
            value.in(
                            name -> Optional.ofNullable(reply.head().getFirstHeader(name))
                                    .map(Header::getValue),
                            reply.body())
                    .ifPresent(text -> conversation.replies.put(value, text));
        }
        return reply;
    }
}
