package dev.pgduel.server;

import jakarta.servlet.ServletException;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Makes Tomcat treat a path as Netty does. */
@Configuration(proxyBeanMethods = false)
final class TomcatPaths {
    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> tomcat() {
        return factory -> {
            factory.addConnectorCustomizers(connector -> {
                connector.setEncodedSolidusHandling("passthrough");
                connector.setEncodedReverseSolidusHandling("passthrough");
            });
            factory.addContextCustomizers(
                    context -> context.getParent().getPipeline().addValve(new PlainRefusals()));
        };
    }

    /** Tomcat refuses some paths before Spring sees them, and would answer with a page of HTML. */
    private static final class PlainRefusals extends ErrorReportValve {
        @Override
        public void invoke(Request request, Response response) throws IOException, ServletException {
            // Tomcat hides /WEB-INF and /META-INF by this path. There are no files here, and those are values too.
            request.getMappingData().requestPath.setString("/");
            super.invoke(request, response);
        }

        @Override
        protected void report(Request request, Response response, @Nullable Throwable failure) {
            if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
                return;
            }
            boolean lineTooLong = request.getRequestURI() == null
                    && failure != null
                    && String.valueOf(failure.getMessage()).contains("too large");
            Answer answer = lineTooLong
                    ? Answer.TOO_LONG
                    : response.getStatus() == 400
                            ? Answer.MALFORMED
                            : new Answer(response.getStatus(), "The only route is GET /{val}.");
            response.setSuspended(false);
            MvcEcho.describe(answer, response);
            try {
                Writer body = response.getReporter();
                if (body != null) {
                    body.write(answer.text());
                    response.finishResponse();
                }
            } catch (IOException e) {
                // The client has gone.
            }
        }
    }
}
