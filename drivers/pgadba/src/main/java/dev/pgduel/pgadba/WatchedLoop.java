package dev.pgduel.pgadba;

import java.io.IOException;
import java.nio.channels.SelectableChannel;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.postgresql.adba.execution.NioLoop;
import org.postgresql.adba.execution.NioService;
import org.postgresql.adba.execution.NioServiceContext;
import org.postgresql.adba.execution.NioServiceFactory;

/**
 * Stands between one session and pgAdba's event loop, for three faults that would leave calls waiting for ever: a broken connection is only printed; a request that arrives just as a write ends is not sent; and a reply that is read while its caller is still asking for its future completes another future. For the last, each read first waits for any caller that is submitting.
 */
final class WatchedLoop implements NioLoop {
    private final NioLoop loop;
    private final Runnable aroundRead;
    private final Consumer<Throwable> broke;
    private volatile @Nullable SelectableChannel channel;
    private volatile @Nullable NioServiceContext registered;
    private volatile boolean writeWanted;
    private volatile boolean closing;

    WatchedLoop(NioLoop loop, Runnable aroundRead, Consumer<Throwable> broke) {
        this.aroundRead = aroundRead;
        this.loop = loop;
        this.broke = broke;
    }

    @Override
    public NioService registerNioService(SelectableChannel socket, NioServiceFactory factory) throws IOException {
        channel = socket;
        return loop.registerNioService(
                socket, context -> new Service(factory.createNioService(new Context(context)), context));
    }

    /** Has the loop's own thread close the socket. Closed in the middle of a read, pgAdba prints a stack trace. */
    void closeSoon() {
        closing = true;
        Optional.ofNullable(registered).ifPresent(NioServiceContext::writeRequired);
    }

    /** For the loop's own thread, or for when that has ended. */
    void closeChannel() {
        SelectableChannel socket = channel;
        try {
            if (socket != null) {
                socket.close();
            }
        } catch (IOException e) {
            // It is gone already.
        }
    }

    private final class Service implements NioService {
        private final NioService session;
        private final NioServiceContext context;

        Service(NioService session, NioServiceContext context) {
            this.session = session;
            this.context = context;
        }

        @Override
        public void handleConnect() throws Exception {
            registered = context;
            session.handleConnect();
            if (closing || writeWanted) {
                context.writeRequired();
            }
        }

        @Override
        public void handleRead() throws Exception {
            aroundRead.run();
            session.handleRead();
            aroundRead.run();
        }

        @Override
        public void handleWrite() throws Exception {
            writeWanted = false;
            session.handleWrite();
            if (closing) {
                closeChannel();
            } else if (writeWanted) {
                context.writeRequired();
            }
        }

        @Override
        public void handleException(Throwable failure) {
            closeChannel();
            broke.accept(failure);
        }
    }

    private final class Context implements NioServiceContext {
        private final NioServiceContext context;

        Context(NioServiceContext context) {
            this.context = context;
        }

        @Override
        public SelectableChannel getChannel() {
            return context.getChannel();
        }

        @Override
        public void setInterestedOps(int operations) throws IOException {
            context.setInterestedOps(operations);
        }

        @Override
        public void writeRequired() {
            writeWanted = true;
            context.writeRequired();
        }

        @Override
        public void unregister() throws IOException {
            context.unregister();
        }
    }
}
