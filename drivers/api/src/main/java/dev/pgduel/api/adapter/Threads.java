package dev.pgduel.api.adapter;

import dev.pgduel.api.BadInputException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;

/** Threads for calling a blocking client. */
public final class Threads {
    private Threads() {}

    /** Makes daemon threads, or virtual ones. The source level is 17, so the latter are reached by reflection. */
    public static ThreadFactory factory(String name, boolean virtual) {
        if (!virtual) {
            AtomicInteger count = new AtomicInteger();
            return task -> {
                Thread thread = new Thread(task, name + "-" + count.incrementAndGet());
                thread.setDaemon(true);
                return thread;
            };
        }
        try {
            Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
            return (ThreadFactory) Class.forName("java.lang.Thread$Builder")
                    .getMethod("factory")
                    .invoke(builder);
        } catch (ReflectiveOperationException e) {
            throw new BadInputException(
                    "Virtual threads need JDK 21 or later, and this is JDK "
                            + Runtime.version().feature() + ". Point --jdk or JAVA_HOME at a newer one.",
                    e);
        }
    }
}
