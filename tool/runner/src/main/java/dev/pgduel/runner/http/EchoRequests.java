package dev.pgduel.runner.http;

import dev.pgduel.api.Query;
import dev.pgduel.harness.workload.EchoWorkload;
import dev.pgduel.harness.workload.Workload;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sends an echo server the values of the echo workload, and checks that each comes back. */
record EchoRequests(HttpCaller caller) implements RequestSource {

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
        HttpCaller.Reply reply = caller.send(caller.request("GET", "/" + value), true);
        if (reply.status() == 200) {
            return reply.body();
        }
        Matcher cause = CAUSE.matcher(reply.body());
        throw new HttpFailure(
                "HTTP " + reply.status() + (reply.status() == 503 && cause.find() ? " (" + cause.group(1) + ")" : ""),
                "");
    }
}
