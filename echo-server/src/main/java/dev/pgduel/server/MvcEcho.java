package dev.pgduel.server;

import jakarta.servlet.http.HttpServletRequest;
import java.util.concurrent.CompletableFuture;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.context.request.async.DeferredResult;

/** The echo on Spring MVC. */
@RestController
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
final class MvcEcho {
    private final Backend backend;

    MvcEcho(Backend backend) {
        this.backend = backend;
    }

    /** Gives the entity where the answer is in, as a blocking driver's is, and otherwise frees the thread until it is. */
    @SuppressWarnings("FutureReturnValueIgnored") // The backend's stage never fails.
    @GetMapping("/**")
    Object echo(HttpServletRequest request) {
        CompletableFuture<Answer> answer = backend.answer(request.getRequestURI());
        if (answer.isDone()) {
            return answer.join().entity();
        }
        DeferredResult<Object> later = new DeferredResult<>();
        answer.thenAccept(arrived -> later.setResult(arrived.entity()));
        return later;
    }
}
