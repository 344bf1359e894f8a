package dev.pgduel.jmeter;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.URLDecoder;
import java.rmi.NotBoundException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.jmeter.JMeter;
import org.apache.jmeter.engine.ClientJMeterEngine;
import org.apache.jmeter.engine.JMeterEngine;
import org.apache.jmeter.engine.JMeterEngineException;
import org.apache.jmeter.engine.StandardJMeterEngine;
import org.apache.jmeter.reporters.ResultCollector;
import org.apache.jmeter.save.SaveService;
import org.apache.jmeter.util.JMeterUtils;
import org.apache.jorphan.collections.HashTree;

/**
 * A long-lived JMeter. Its arguments are JMeter's home, the plan, and any remote engines. Each line on standard input
 * is a run of the plan: the plan's properties and {@code jtl}, form-encoded. It answers each with one line that starts with
 * {@code pgduel:}, and ends when its input does.
 */
public final class Engine {
    private final File plan;
    private final List<String> remotes;
    private final Set<String> lastProperties = new HashSet<>();

    private Engine(File plan, List<String> remotes) {
        this.plan = plan;
        this.remotes = remotes;
    }

    public static void main(String[] arguments) throws IOException {
        JMeterUtils.setJMeterHome(arguments[0]);
        JMeterUtils.loadJMeterProperties(arguments[0] + "/bin/jmeter.properties");
        String password = System.getenv("PGDUEL_RMI_PASSWORD");
        if (password != null) {
            JMeterUtils.setProperty("server.rmi.ssl.keystore.password", password);
            JMeterUtils.setProperty("server.rmi.ssl.truststore.password", password);
        }
        // A server waits seconds for its next turn, and its connections must still be open and trusted then.
        JMeterUtils.setProperty("httpclient4.time_to_live", "86400000");
        JMeterUtils.setProperty("httpclient4.validate_after_inactivity", "86400000");
        JMeterUtils.setLocale(Locale.ENGLISH);
        Engine engine = new Engine(new File(arguments[1]), List.of(arguments).subList(2, arguments.length));
        ExecutorService turns = Executors.newSingleThreadExecutor();
        System.out.println("pgduel:ready");
        // Read apart from the turn, so that the load stops at once when the other end dies.
        new BufferedReader(new InputStreamReader(System.in, UTF_8))
                .lines()
                .forEach(line -> turns.execute(() -> engine.answer(line)));
        Runtime.getRuntime().halt(0);
    }

    private void answer(String line) {
        Properties properties = new Properties();
        for (String pair : line.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            properties.setProperty(parts[0], URLDecoder.decode(parts[1], UTF_8));
        }
        try {
            run(properties);
            System.out.println("pgduel:done");
        } catch (Exception e) {
            System.out.println("pgduel:" + e.toString().replaceAll("\\s+", " "));
        }
    }

    private void run(Properties properties)
            throws IOException, JMeterEngineException, NotBoundException, InterruptedException {
        lastProperties.forEach(JMeterUtils.getJMeterProperties()::remove);
        lastProperties.addAll(properties.stringPropertyNames());
        JMeterUtils.getJMeterProperties().putAll(properties);

        HashTree tree = JMeter.convertSubTree(SaveService.loadTree(plan), true);
        ResultCollector jtl = new ResultCollector();
        jtl.setFilename(properties.getProperty("jtl"));
        tree.add(tree.getArray()[0], jtl);
        if (remotes.isEmpty()) {
            StandardJMeterEngine local = new StandardJMeterEngine();
            local.configure(tree);
            local.run();
            return;
        }
        RemoteEnds ends = new RemoteEnds(remotes.size());
        tree.add(tree.getArray()[0], ends);
        int threads = Integer.parseInt(properties.getProperty("threads"));
        List<JMeterEngine> engines = new ArrayList<>();
        for (int i = 0; i < remotes.size(); i++) {
            // Every engine runs the whole plan, so each gets its share of the threads and of the rate.
            Properties share = (Properties) properties.clone();
            share.setProperty("threads", Integer.toString((threads + i) / remotes.size()));
            share.computeIfPresent(
                    "rate", (name, rate) -> Double.toString(Double.parseDouble((String) rate) / remotes.size()));
            JMeterEngine remote = new ClientJMeterEngine(remotes.get(i));
            remote.configure(tree);
            remote.setProperties(share);
            engines.add(remote);
        }
        for (JMeterEngine remote : engines) {
            remote.runTest();
        }
        ends.await();
    }
}
