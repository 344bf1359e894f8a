package dev.pgduel.fence;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * A class that hands an address to the kernel, and the methods in which it does so. Each is the last Java method on
 * the way, so every client library passes through one of them.
 */
enum Hook {
    /** Sockets, channels and asynchronous channels, and so also Netty's NIO transport. */
    NET("sun/nio/ch/Net", "connect\\(Ljava/net/ProtocolFamily;.*InetAddress;I\\)I"),
    DATAGRAMS("sun/nio/ch/DatagramChannelImpl", "send\\(Ljava/nio/ByteBuffer;Ljava/net/SocketAddress;\\)I"),
    UNIX_SOCKETS("sun/nio/ch/UnixDomainSockets", "connect\\(.*/Path;\\)I"),
    /** Netty's epoll and kqueue transports. TCP Fast Open connects by sending. */
    NETTY_SOCKET("/channel/unix/Socket", "(connect|sendTo\\w*)\\(.*"),
    NETTY_EPOLL_BATCHES("/channel/epoll/NativeDatagramPacketArray$NativeDatagramPacket", "init\\(.*SocketAddress;.*"),
    NETTY_KQUEUE_FAST_OPEN("/channel/kqueue/BsdSocket", "connectx\\(.*SocketAddress;.*"),
    NETTY_IO_URING("/channel/uring/SockaddrIn", "(set|write)(IPv4|IPv6|Uds)\\(.*");

    private static final String FENCE = Type.getInternalName(Fence.class);

    private final String owner;
    private final Pattern methods;

    /** Netty's classes are known by the end of their names, because libraries such as gRPC relocate them. */
    Hook(String owner, String methods) {
        this.owner = owner;
        this.methods = Pattern.compile(methods);
    }

    /** The classes of the JDK that must be rewritten before the service starts. */
    static List<Class<?>> ofTheJdk() throws ClassNotFoundException {
        List<Class<?>> classes = new ArrayList<>();
        for (Hook hook : List.of(NET, DATAGRAMS, UNIX_SOCKETS)) {
            classes.add(Class.forName(hook.owner.replace('/', '.'), false, null));
        }
        return classes;
    }

    boolean isFor(String className) {
        return className.endsWith(owner);
    }

    boolean checks(String method, String descriptor) {
        return methods.matcher(method + descriptor).matches();
    }

    /** Writes code that replaces the method's destination with the one that {@link Fence} returns for it. */
    static void writeCheck(MethodVisitor code, int access, String descriptor) {
        Type[] parameters = Type.getArgumentTypes(descriptor);
        int slot = (Type.getArgumentsAndReturnSizes(descriptor) >> 2) - ((access & Opcodes.ACC_STATIC) != 0 ? 1 : 0);
        // Where a method takes both a source and a destination, the destination is the later one.
        for (int i = parameters.length - 1; i >= 0; i--) {
            slot -= parameters[i].getSize();
            String type = parameters[i].getDescriptor();
            if (type.equals("Ljava/net/InetAddress;")) {
                code.visitVarInsn(Opcodes.ALOAD, slot);
                code.visitVarInsn(Opcodes.ILOAD, slot + 1);
                call(code, "checkedPort", "(Ljava/net/InetAddress;I)I");
                code.visitVarInsn(Opcodes.ISTORE, slot + 1);
                return;
            }
            if (type.matches(".*(SocketAddress|/Path);|\\[B")) {
                code.visitVarInsn(Opcodes.ALOAD, slot);
                call(code, "checked", "(Ljava/lang/Object;)Ljava/lang/Object;");
                code.visitTypeInsn(Opcodes.CHECKCAST, parameters[i].getInternalName());
                code.visitVarInsn(Opcodes.ASTORE, slot);
                return;
            }
        }
        throw new IllegalStateException("no address among the parameters " + descriptor);
    }

    boolean binds(String method, String descriptor) {
        return method.equals("bind")
                && (this == NET ? descriptor.startsWith("(Ljava/net/ProtocolFamily;") : this == NETTY_SOCKET);
    }

    /** Writes code for the end of a method that {@link #binds}, which tells {@link Fence} of the new local address. */
    void writeBound(MethodVisitor code) {
        if (this == NET) {
            code.visitVarInsn(Opcodes.ALOAD, 2);
            code.visitVarInsn(Opcodes.ALOAD, 1);
            code.visitMethodInsn(Opcodes.INVOKESTATIC, owner, "localPort", "(Ljava/io/FileDescriptor;)I", false);
            call(code, "bound", "(Ljava/net/InetAddress;I)V");
        } else {
            code.visitVarInsn(Opcodes.ALOAD, 1);
            code.visitVarInsn(Opcodes.ALOAD, 0);
            call(code, "bound", "(Ljava/net/SocketAddress;Ljava/lang/Object;)V");
        }
    }

    private static void call(MethodVisitor code, String method, String descriptor) {
        code.visitMethodInsn(Opcodes.INVOKESTATIC, FENCE, method, descriptor, false);
    }
}
