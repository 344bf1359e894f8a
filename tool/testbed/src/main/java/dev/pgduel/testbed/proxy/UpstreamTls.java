package dev.pgduel.testbed.proxy;

import static java.util.Objects.requireNonNullElse;

import dev.pgduel.api.Database;
import dev.pgduel.api.SslMode;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.sql.SQLException;
import java.util.Optional;
import java.util.Properties;
import javax.net.ssl.SSLSocket;
import org.postgresql.ssl.LibPQFactory;
import org.postgresql.ssl.PGjdbcHostnameVerifier;

/** Puts TLS on a proxy's connection to the server, checked as the database's mode says. */
final class UpstreamTls {
    static final int SSL_REQUEST = 80_877_103;
    private static final int HANDSHAKE_MILLIS = 10_000;

    private UpstreamTls() {}

    static Socket over(Socket plain, Database server) throws IOException {
        SslMode mode = requireNonNullElse(server.sslMode(), SslMode.PREFER);
        if (mode == SslMode.DISABLE) {
            return plain;
        }
        plain.setSoTimeout(HANDSHAKE_MILLIS);
        plain.getOutputStream()
                .write(ByteBuffer.allocate(8).putInt(8).putInt(SSL_REQUEST).array());
        Socket socket = plain;
        if (plain.getInputStream().read() == 'S') {
            socket = secure(plain, server, mode);
        } else if (mode != SslMode.ALLOW && mode != SslMode.PREFER) {
            throw new IOException("The server has no TLS");
        }
        plain.setSoTimeout(0);
        return socket;
    }

    private static Socket secure(Socket plain, Database server, SslMode mode) throws IOException {
        Properties settings = new Properties();
        settings.setProperty("sslmode", mode.toString());
        Optional.ofNullable(server.rootCertificate())
                .ifPresent(root -> settings.setProperty("sslrootcert", root.toString()));
        try {
            SSLSocket tls =
                    (SSLSocket) new LibPQFactory(settings).createSocket(plain, server.host(), server.port(), true);
            tls.startHandshake();
            if (mode == SslMode.VERIFY_FULL && !new PGjdbcHostnameVerifier().verify(server.host(), tls.getSession())) {
                throw new IOException("The certificate is not for " + server.host());
            }
            return tls;
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
