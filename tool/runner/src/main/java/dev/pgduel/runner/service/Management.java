package dev.pgduel.runner.service;

import static java.util.stream.Collectors.toSet;

import com.sun.tools.attach.AttachNotSupportedException;
import com.sun.tools.attach.VirtualMachine;
import dev.pgduel.harness.meter.JvmMeter;
import dev.pgduel.runner.process.RunException;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.management.ThreadMXBean;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import javax.management.Attribute;
import javax.management.JMException;
import javax.management.MBeanServerConnection;
import javax.management.ObjectName;
import javax.management.remote.JMXConnector;
import javax.management.remote.JMXConnectorFactory;
import javax.management.remote.JMXServiceURL;
import org.apache.commons.io.IOUtils;

/** A service's JVM, seen through JMX. */
final class Management {
    private final String label;
    private final JMXConnector connector;
    private final MBeanServerConnection beans;

    @SuppressWarnings("BanJNDI") // The address is that of a JVM which this run has started.
    Management(String label, long pid) throws IOException {
        this.label = label;
        System.setProperty("sun.rmi.transport.tcp.responseTimeout", "30000");
        try {
            VirtualMachine jvm = VirtualMachine.attach(Long.toString(pid));
            try {
                connector = JMXConnectorFactory.connect(
                        new JMXServiceURL(jvm.startLocalManagementAgent()),
                        Map.of("jmx.remote.x.client.connection.check.period", 0L));
            } finally {
                jvm.detach();
            }
        } catch (AttachNotSupportedException e) {
            throw new RunException(
                    "pgduel cannot attach to " + label + " (" + e.getMessage()
                            + "). Leave out any --jvm-arg that forbids it.",
                    e);
        }
        beans = connector.getMBeanServerConnection();
    }

    /** Reads the JVM's allocation and compile time so far. A JVM before 17.0.9 does not report its allocation. */
    JvmMeter.Reading read() {
        return new JvmMeter.Reading(
                System.nanoTime(),
                0,
                number("Threading", "TotalThreadAllocatedBytes"),
                number("Compilation", "TotalCompilationTime"));
    }

    /** Collects the garbage, and returns the bytes that are still in use. */
    long liveHeapBytes() throws IOException {
        MemoryMXBean memory = ManagementFactory.getPlatformMXBean(beans, MemoryMXBean.class);
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }

    /** Whether Spring Boot is still starting. It listens before it calls its runners, which may insert rows. */
    boolean isStarting() throws IOException {
        return Stream.of(ManagementFactory.getPlatformMXBean(beans, ThreadMXBean.class)
                        .dumpAllThreads(false, false))
                .flatMap(thread -> Stream.of(thread.getStackTrace()))
                .anyMatch(frame -> frame.getClassName().equals("org.springframework.boot.SpringApplication")
                        && frame.getMethodName().equals("run"));
    }

    int peakThreads() {
        return (int) number("Threading", "PeakThreadCount");
    }

    private long number(String type, String attribute) {
        try {
            return beans
                    .getAttributes(new ObjectName("java.lang:type=" + type), new String[] {attribute})
                    .asList()
                    .stream()
                    .mapToLong(each -> ((Number) each.getValue()).longValue())
                    .sum();
        } catch (IOException | JMException e) {
            throw lost(e);
        }
    }

    /** Returns the sum of a figure over the HikariCP pools, such as {@code ActiveConnections}. It is empty without such a pool. */
    Optional<IntSupplier> hikari(String type, String attribute) {
        try {
            Set<ObjectName> pools = beans.queryNames(new ObjectName("com.zaxxer.hikari:*"), null).stream()
                    .filter(name -> String.valueOf(name.getKeyProperty("type")).matches(type + "( .*)?"))
                    .collect(toSet());
            return pools.isEmpty()
                    ? Optional.empty()
                    : Optional.of(() -> pools.stream()
                            .mapToInt(pool -> attribute(pool, attribute))
                            .sum());
        } catch (IOException | JMException e) {
            throw lost(e);
        }
    }

    private int attribute(ObjectName bean, String attribute) {
        try {
            return (Integer) beans.getAttribute(bean, attribute);
        } catch (IOException | JMException e) {
            throw lost(e);
        }
    }

    boolean hasOneHikari() {
        try {
            return hikariConfigs().size() == 1;
        } catch (IOException | JMException e) {
            throw lost(e);
        }
    }

    private Set<ObjectName> hikariConfigs() throws IOException, JMException {
        return beans.queryNames(new ObjectName("com.zaxxer.hikari:type=PoolConfig*,*"), null);
    }

    /** Gives HikariCP's pool another size, or returns false if the service has no such pool, or several. */
    boolean resizeHikari(int size) {
        try {
            Set<ObjectName> configs = hikariConfigs();
            if (configs.size() != 1) {
                return false;
            }
            ObjectName config = configs.iterator().next();
            int before = (Integer) beans.getAttribute(config, "MaximumPoolSize");
            beans.setAttribute(config, new Attribute("MaximumPoolSize", size));
            beans.setAttribute(config, new Attribute("MinimumIdle", size));
            if (size < before) {
                // A pool never closes connections just because it has too many.
                beans.invoke(
                        new ObjectName(config.toString().replace("type=PoolConfig", "type=Pool")),
                        "softEvictConnections",
                        null,
                        null);
            }
            return true;
        } catch (IOException | JMException e) {
            throw lost(e);
        }
    }

    private RunException lost(Exception cause) {
        return new RunException(
                "The service " + label + " no longer answers through JMX: " + cause.getMessage(), cause);
    }

    /** Closes the connection. Call it once the JVM has ended, so that it cannot wait for a frozen one. */
    void close() {
        IOUtils.closeQuietly(connector);
    }
}
