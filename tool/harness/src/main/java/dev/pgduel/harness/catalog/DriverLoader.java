package dev.pgduel.harness.catalog;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.BadInputException;
import dev.pgduel.api.Client;
import dev.pgduel.api.Database;
import dev.pgduel.api.Driver;
import dev.pgduel.api.Options;
import java.io.UncheckedIOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;

/** Loads one driver from its own jars, by its name or by that of its class. */
public final class DriverLoader {
    private DriverLoader() {}

    /** Loads a driver that sees the JDK, this interface and its jars, and nothing else of the calling program. */
    public static Driver isolated(List<Path> jars, String name) {
        ClassLoader host = Driver.class.getClassLoader();
        return over(jars, name, new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String type) throws ClassNotFoundException {
                return type.startsWith("dev.pgduel.api.") ? host.loadClass(type) : super.findClass(type);
            }
        });
    }

    /** Loads a driver that shares the parent's libraries, as it would share Netty and Reactor in an application. */
    public static Driver over(List<Path> jars, String name, ClassLoader parent) {
        ClassLoader loader =
                new URLClassLoader(jars.stream().map(DriverLoader::url).toArray(URL[]::new), parent);
        Driver driver = find(loader, name);
        return new Driver() {
            @Override
            public String name() {
                return driver.name();
            }

            /** Libraries find their plug-ins through the context class loader, which their threads inherit. */
            @Override
            public Client open(Database database, Options options) {
                Thread thread = Thread.currentThread();
                ClassLoader before = thread.getContextClassLoader();
                thread.setContextClassLoader(loader);
                try {
                    return driver.open(database, options);
                } catch (LinkageError e) {
                    throw unfit(e);
                } finally {
                    thread.setContextClassLoader(before);
                }
            }
        };
    }

    private static Driver find(ClassLoader loader, String name) {
        try {
            if (loader.getResource(name.replace('.', '/') + ".class") != null) {
                return loader.loadClass(name)
                        .asSubclass(Driver.class)
                        .getConstructor()
                        .newInstance();
            }
            for (Driver driver : ServiceLoader.load(Driver.class, loader)) {
                if (driver.name().equals(name)) {
                    return driver;
                }
            }
            throw new BadInputException(
                    "None of the jars holds the driver " + name + ". Give the class's full name, with its package.");
        } catch (ClassCastException | ReflectiveOperationException e) {
            throw new BadInputException(
                    "Cannot make a " + name + " (" + requireNonNullElse(e.getCause(), e)
                            + "). It must be a public class that implements " + Driver.class.getName()
                            + ", with a public constructor that takes nothing.",
                    e);
        } catch (LinkageError | ServiceConfigurationError e) {
            throw unfit(requireNonNullElse(e.getCause(), e));
        }
    }

    private static BadInputException unfit(Throwable cause) {
        return new BadInputException(
                "This release of the library does not fit its adapter ("
                        + cause.toString().lines().findFirst().orElse("")
                        + "). Choose a release nearer to the built-in one. For a driver of your own, give a folder with every jar that it needs, built for this JDK.",
                cause);
    }

    private static URL url(Path jar) {
        try {
            return jar.toUri().toURL();
        } catch (MalformedURLException e) {
            throw new UncheckedIOException(e);
        }
    }
}
