package dev.pgduel.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** The echo on WebFlux. The reply is written from the thread that the driver's answer arrives on. */
@RestController
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
final class WebFluxEcho {
    private final Backend backend;

    WebFluxEcho(Backend backend) {
        this.backend = backend;
    }

    /** Writes the reply directly, because Spring refuses a returned one if it cannot parse {@code Accept}. */
    @GetMapping("/**")
    Mono<Void> echo(ServerHttpRequest request, ServerHttpResponse response) {
        // A client that hangs up must not cancel the stage, which frees its place among the waiting.
        return Mono.fromFuture(backend.answer(request.getURI().getRawPath()), true)
                .flatMap(answer -> {
                    byte[] body = answer.text().getBytes(UTF_8);
                    response.setRawStatusCode(answer.status());
                    Answer.HEADERS.forEach(response.getHeaders()::set);
                    response.getHeaders().setContentLength(body.length);
                    return response.writeWith(Mono.just(response.bufferFactory().wrap(body)));
                });
    }
}
