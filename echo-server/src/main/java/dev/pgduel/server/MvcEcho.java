package dev.pgduel.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.AsyncContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The echo on Spring MVC. */
@RestController
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
final class MvcEcho {
    private final Backend backend;

    MvcEcho(Backend backend) {
        this.backend = backend;
    }

    /**
     * A blocking driver's answer is in at once, and for any other the thread is freed. It writes the reply itself: a
     * returned future would be dispatched again by its path, which Tomcat refuses for a value such as {@code ../..}.
     */
    @GetMapping("/**")
    @SuppressWarnings("FutureReturnValueIgnored") // The backend's stage never fails.
    void echo(HttpServletRequest request, HttpServletResponse response) {
        CompletableFuture<Answer> answer = backend.answer(request.getRequestURI());
        if (answer.isDone()) {
            write(answer.join(), response);
            return;
        }
        AsyncContext later = request.startAsync();
        later.setTimeout(0); // The driver keeps the deadline.
        answer.thenAccept(arrived -> later.start(() -> {
            write(arrived, (HttpServletResponse) later.getResponse());
            later.complete();
        }));
    }

    static void describe(Answer answer, HttpServletResponse response) {
        response.setStatus(answer.status());
        Answer.HEADERS.forEach(response::setHeader);
    }

    private static void write(Answer answer, HttpServletResponse response) {
        byte[] body = answer.text().getBytes(UTF_8);
        describe(answer, response);
        response.setContentLength(body.length);
        try {
            response.getOutputStream().write(body);
        } catch (IOException e) {
            // The client has gone.
        }
    }
}
