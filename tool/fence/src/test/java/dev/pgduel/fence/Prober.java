package dev.pgduel.fence;

import io.netty.bootstrap.Bootstrap;
import io.netty.bootstrap.ServerBootstrap;
import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.epoll.EpollDatagramChannel;
import io.netty.channel.epoll.EpollDomainSocketChannel;
import io.netty.channel.epoll.EpollIoHandler;
import io.netty.channel.epoll.EpollServerSocketChannel;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioIoHandler;
import io.netty.channel.socket.nio.NioDatagramChannel;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.channel.unix.DomainSocketAddress;
import io.netty.channel.uring.IoUringDatagramChannel;
import io.netty.channel.uring.IoUringDomainSocketChannel;
import io.netty.channel.uring.IoUringIoHandler;
import io.netty.channel.uring.IoUringSocketChannel;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.AsynchronousSocketChannel;
import java.nio.channels.DatagramChannel;
import java.nio.channels.SocketChannel;
import java.util.List;

/** Runs behind the fence. Each argument is WAY=DESTINATION, and for each it prints whether that was reached. */
public final class Prober {
    private Prober() {}

    public static void main(String... probes) {
        for (String probe : probes) {
            String[] parts = probe.split("=", 2);
            try {
                reach(parts[0], parts[1]);
                System.out.println(probe + " reached");
            } catch (Exception e) {
                System.out.println(probe + (e.toString().contains("pgduel does not let") ? " refused" : " " + e));
            }
        }
        Runtime.getRuntime().halt(0);
    }

    private static void reach(String way, String place) throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        InetSocketAddress to = new InetSocketAddress(loopback, place.matches("\\d+") ? Integer.parseInt(place) : 0);
        switch (way) {
            case "socket" -> new Socket(loopback, to.getPort()).close();
            case "channel" -> SocketChannel.open(to).close();
            case "async" -> AsynchronousSocketChannel.open().connect(to).get();
            case "unix" -> SocketChannel.open(UnixDomainSocketAddress.of(place)).close();
            case "datagram" -> new DatagramSocket().send(new DatagramPacket(new byte[1], 1, to));
            case "connected-datagram" -> DatagramChannel.open().connect(to).write(ByteBuffer.allocate(1));
            case "own" -> new Socket(loopback, new ServerSocket(0).getLocalPort()).close();
            case "nio" -> connect(NioIoHandler.newFactory(), NioSocketChannel.class, to);
            case "nio-datagram" -> send(NioIoHandler.newFactory(), NioDatagramChannel.class, to, 1);
            case "epoll" -> connect(EpollIoHandler.newFactory(), EpollSocketChannel.class, to);
            case "epoll-fast-open" -> fastOpen(to);
            case "epoll-unix" ->
                connect(EpollIoHandler.newFactory(), EpollDomainSocketChannel.class, new DomainSocketAddress(place));
            case "epoll-datagram" -> send(EpollIoHandler.newFactory(), EpollDatagramChannel.class, to, 1);
            case "epoll-datagrams" -> send(EpollIoHandler.newFactory(), EpollDatagramChannel.class, to, 3);
            case "epoll-own" -> connect(EpollIoHandler.newFactory(), EpollSocketChannel.class, epollServer(to));
            case "uring" -> connect(IoUringIoHandler.newFactory(), IoUringSocketChannel.class, to);
            case "uring-unix" ->
                connect(
                        IoUringIoHandler.newFactory(),
                        IoUringDomainSocketChannel.class,
                        new DomainSocketAddress(place));
            case "uring-datagram" -> send(IoUringIoHandler.newFactory(), IoUringDatagramChannel.class, to, 1);
            default -> throw new IllegalArgumentException(way);
        }
    }

    private static Bootstrap client(IoHandlerFactory transport, Class<? extends Channel> type) {
        return new Bootstrap()
                .group(new MultiThreadIoEventLoopGroup(1, transport))
                .channel(type)
                .handler(new ChannelInboundHandlerAdapter());
    }

    private static void connect(IoHandlerFactory transport, Class<? extends Channel> type, SocketAddress to)
            throws Exception {
        client(transport, type).connect(to).get();
    }

    private static void fastOpen(SocketAddress to) throws Exception {
        Channel channel = client(EpollIoHandler.newFactory(), EpollSocketChannel.class)
                .option(ChannelOption.TCP_FASTOPEN_CONNECT, true)
                .register()
                .sync()
                .channel();
        channel.write(Unpooled.wrappedBuffer(new byte[1]), channel.voidPromise())
                .isDone();
        channel.connect(to).get();
    }

    private static void send(IoHandlerFactory transport, Class<? extends Channel> type, InetSocketAddress to, int count)
            throws Exception {
        Channel channel =
                client(transport, type).bind(to.getAddress(), 0).sync().channel();
        List<ChannelFuture> writes = java.util.stream.Stream.generate(() -> channel.write(
                        new io.netty.channel.socket.DatagramPacket(Unpooled.wrappedBuffer(new byte[1]), to)))
                .limit(count)
                .toList();
        channel.flush();
        writes.get(count - 1).get();
    }

    private static SocketAddress epollServer(SocketAddress at) throws InterruptedException {
        EventLoopGroup group = new MultiThreadIoEventLoopGroup(1, EpollIoHandler.newFactory());
        return new ServerBootstrap()
                .group(group)
                .channel(EpollServerSocketChannel.class)
                .childHandler(new ChannelInboundHandlerAdapter())
                .bind(at)
                .sync()
                .channel()
                .localAddress();
    }
}
