package dev.pgduel.runner.service;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Sorts the samples of a CPU profile into the layers of a service. */
final class CpuShares {
    private static final String REST = "rest";

    /** Each layer's packages. Netty stands alone, because an async driver and a web stack may share it. */
    private static final List<Map.Entry<String, Pattern>> LAYERS = List.of(
            layer("driver", "org.postgresql|io.r2dbc.postgresql|io.vertx.(pg|sql)client|com.github.jasync"),
            layer(
                    "pool",
                    "com.zaxxer.hikari|io.r2dbc.pool|reactor.pool|io.agroal|org.apache.(tomcat.jdbc|commons.dbcp2)"),
            layer(
                    "orm",
                    "org.(hibernate|eclipse.persistence|jooq|jdbi|mybatis|apache.ibatis)|io.micronaut.data|org.springframework.(data|orm|jdbc|r2dbc|transaction)"),
            layer(
                    "web",
                    "org.apache.(catalina|coyote|tomcat)|org.eclipse.jetty|io.undertow|org.springframework.(web|http)|reactor.netty.http|io.vertx.(ext.web|core.http)|org.jboss.resteasy|io.micronaut.http|io.helidon|sun.net.httpserver"),
            layer("netty", "io.netty"));

    private CpuShares() {}

    private static Map.Entry<String, Pattern> layer(String name, String packages) {
        return Map.entry(name, Pattern.compile("(" + packages + ")/"));
    }

    /**
     * A sample belongs to its innermost frame that lies in a layer or in the service's own package. So the JDK, the
     * kernel and other libraries count for their caller. The compiler's samples are left out, as its CPU is.
     *
     * @param collapsed lines of frames from the root on, with semicolons between them and the count after them
     */
    static Map<String, Double> of(List<String> collapsed, List<String> ownPackages) {
        Map<String, Double> shares = new LinkedHashMap<>();
        Stream.concat(LAYERS.stream().map(Map.Entry::getKey), Stream.of(REST)).forEach(name -> shares.put(name, 0.0));
        List<String> own =
                ownPackages.stream().map(name -> name.replace('.', '/')).toList();
        for (String line : collapsed) {
            int space = line.lastIndexOf(' ');
            if (!line.contains("CompileBroker::")) {
                shares.merge(
                        layerOf(line.substring(0, space).split(";", -1), own),
                        Double.parseDouble(line.substring(space + 1)),
                        Double::sum);
            }
        }
        double total = shares.values().stream().mapToDouble(Double::doubleValue).sum();
        shares.replaceAll((layer, samples) -> samples / total);
        shares.remove("netty", 0.0);
        return total == 0 ? Map.of() : shares;
    }

    private static String layerOf(String[] frames, List<String> own) {
        for (int i = frames.length - 1; i >= 0 && own.stream().noneMatch(frames[i]::startsWith); i--) {
            for (Map.Entry<String, Pattern> layer : LAYERS) {
                if (layer.getValue().matcher(frames[i]).lookingAt()) {
                    return layer.getKey();
                }
            }
        }
        return REST;
    }
}
