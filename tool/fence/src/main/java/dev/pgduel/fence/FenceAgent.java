package dev.pgduel.fence;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.nio.file.Path;
import java.security.ProtectionDomain;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a service from reaching any server but those that it was given. A service's own settings may name a second
 * database, a queue or a mail server, in more ways than pgduel could find. So this agent does not look at settings. It
 * rewrites the few methods through which Java code hands an address to the kernel (see {@link Hook}), and those then
 * ask the {@link Rules}. Reads and writes on an open connection are not touched, so a request costs nothing more.
 *
 * <p>The agent fails closed. If it cannot rewrite a class, it ends the JVM, and pgduel sends requests only to a
 * port that the agent has seen this JVM bind. It protects against accidents and not against a hostile jar, since it cannot
 * see a native library or a child process.
 */
public final class FenceAgent implements ClassFileTransformer {
    private static final List<Hook> HOOKS = List.of(Hook.values());

    private FenceAgent() {}

    /** The argument is the path of a {@link FenceFolder}. */
    public static void premain(String argument, Instrumentation instrumentation)
            throws IOException, ClassNotFoundException, UnmodifiableClassException {
        Fence.enforce(new Rules(new FenceFolder(Path.of(argument))));
        // JDK 17 still has its older sockets, which bypass the hooks. These two classes choose once, when they load.
        System.clearProperty("jdk.net.usePlainSocketImpl");
        System.clearProperty("jdk.net.usePlainDatagramSocketImpl");
        Class.forName("java.net.SocketImpl");
        Class.forName("java.net.DatagramSocket");
        List<Class<?>> classes = Hook.ofTheJdk();
        instrumentation.addTransformer(new FenceAgent(), true);
        instrumentation.retransformClasses(classes.toArray(new Class<?>[0]));
    }

    @Override
    public byte @Nullable [] transform(
            @Nullable ClassLoader loader,
            @Nullable String name,
            @Nullable Class<?> loaded,
            @Nullable ProtectionDomain domain,
            byte[] original) {
        for (Hook hook : HOOKS) {
            if (name != null && hook.isFor(name)) {
                try {
                    return Rewriter.rewrite(hook, original);
                } catch (RuntimeException | LinkageError e) {
                    // The JVM would ignore an exception, and load the class as it is.
                    System.err.println("pgduel cannot fence the connections of " + name + " (" + e.getMessage()
                            + "). Use an older release of it, or a newer pgduel.");
                    Runtime.getRuntime().halt(1);
                }
            }
        }
        return null;
    }
}
