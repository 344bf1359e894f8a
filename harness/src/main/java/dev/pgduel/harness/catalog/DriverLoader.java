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

/** Loads one driver from its own jars. */
public final class DriverLoader {
    private DriverLoader() {}

    /** Loads a driver that sees the JDK, this interface and its jars, and nothing else of the calling program. */
    public static Driver isolated(List<Path> jars) {
        ClassLoader host = Driver.class.getClassLoader();
        return over(jars, new ClassLoader(ClassLoader.getPlatformClassLoader()) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                return name.startsWith("dev.pgduel.api.") ? host.loadClass(name) : super.findClass(name);
            }
        });
    }

    /** Loads a driver that shares the parent's libraries, as it would share Netty and Reactor in an application. */
    public static Driver over(List<Path> jars, ClassLoader parent) {
        ClassLoader loader =
                new URLClassLoader(jars.stream().map(DriverLoader::url).toArray(URL[]::new), parent);
        Driver driver = find(loader, jars);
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

    private static Driver find(ClassLoader loader, List<Path> jars) {
        try {
            return ServiceLoader.load(Driver.class, loader)
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("None of these jars holds a driver: " + jars));
        } catch (LinkageError | ServiceConfigurationError e) {
            throw unfit(requireNonNullElse(e.getCause(), e));
        }
    }

    private static BadInputException unfit(Throwable cause) {
        return new BadInputException(
                "This release of the library does not fit its adapter ("
                        + cause.toString().lines().findFirst().orElse("")
                        + "). Choose a release nearer to the built-in one.",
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
