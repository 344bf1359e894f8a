package dev.pgduel.fence;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A host and a port. An IPv6 host has no brackets here. */
public record Address(String host, int port) {
    private static final Pattern FORM = Pattern.compile("(?:([\\w.-]+)|\\[([\\w:.%]+)]):(\\d{1,5})");

    /** Reads {@code HOST:PORT}, with an IPv6 address in brackets. */
    public static Optional<Address> parse(String text) {
        Matcher form = FORM.matcher(text.strip());
        int port = form.matches() ? Integer.parseInt(form.group(3)) : 0;
        return port < 1 || port > 65_535
                ? Optional.empty()
                : Optional.of(new Address(form.group(form.group(1) != null ? 1 : 2), port));
    }

    /** Uses the name by which the host was looked up, if there is one. It asks no name server. */
    static Address of(InetAddress host, int port) {
        return new Address(new InetSocketAddress(host, port).getHostString(), port);
    }

    /** Whether this address has the given host, by its name or by any IP address that the name has now. */
    boolean hasHost(InetAddress other) {
        try {
            return host.equalsIgnoreCase(of(other, port).host)
                    || List.of(InetAddress.getAllByName(host)).contains(other);
        } catch (UnknownHostException e) {
            return false;
        }
    }

    @Override
    public String toString() {
        return (host.contains(":") ? "[" + host + "]" : host) + ":" + port;
    }
}
