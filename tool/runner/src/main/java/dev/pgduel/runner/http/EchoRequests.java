package dev.pgduel.runner.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pgduel.api.Query;
import dev.pgduel.harness.workload.EchoWorkload;
import dev.pgduel.harness.workload.Workload;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hc.core5.http.io.entity.EntityUtils;

/** Sends an echo server the values of the echo workload, and checks that each comes back. */
record EchoRequests(HttpCaller caller) implements RequestSource {
    private static final int LONGEST_ECHO = 1_000;

    /** The echo server puts the cause of a 503 in brackets. */
    private static final Pattern CAUSE = Pattern.compile("\\(([\\w -]+)\\)");

    @Override
    public Sender sender(int number) {
        Workload.Queries echoes = new EchoWorkload().calls(number);
        return new Sender() {
            @Override
            public void moveTo(long scheduleSeed, long place) {
                echoes.moveTo(scheduleSeed, place);
            }

            @Override
            public boolean send() {
                String value = String.valueOf(
                        ((Query.Statement) echoes.next()).values().get(0));
                return value.equals(get(value));
            }
        };
    }

    private String get(String value) {
        return caller.send(caller.request("GET", "/" + value), reply -> {
            String body = reply.getEntity() == null ? "" : EntityUtils.toString(reply.getEntity(), UTF_8, LONGEST_ECHO);
            if (reply.getCode() == 200) {
                return body;
            }
            Matcher cause = CAUSE.matcher(body);
            throw new HttpFailure(
                    "HTTP " + reply.getCode()
                            + (reply.getCode() == 503 && cause.find() ? " (" + cause.group(1) + ")" : ""),
                    "");
        });
    }
}
