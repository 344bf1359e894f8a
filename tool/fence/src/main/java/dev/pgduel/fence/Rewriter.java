package dev.pgduel.fence;

import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Adds a hook's code to its class. That code has no branches, so the class keeps its stack map frames. */
final class Rewriter extends ClassVisitor {
    private final Hook hook;
    private int checks;

    private Rewriter(Hook hook, ClassWriter writer) {
        super(Opcodes.ASM9, writer);
        this.hook = hook;
    }

    /** Throws if the class has none of the hook's methods, since it then reaches the kernel by a way that is not known. */
    static byte[] rewrite(Hook hook, byte[] original) {
        ClassReader reader = new ClassReader(original);
        ClassWriter writer = new ClassWriter(reader, ClassWriter.COMPUTE_MAXS);
        Rewriter rewriter = new Rewriter(hook, writer);
        reader.accept(rewriter, 0);
        if (rewriter.checks == 0) {
            throw new IllegalStateException("it has none of the expected methods");
        }
        return writer.toByteArray();
    }

    @Override
    public MethodVisitor visitMethod(
            int access, String name, String descriptor, @Nullable String signature, String @Nullable [] exceptions) {
        MethodVisitor method = super.visitMethod(access, name, descriptor, signature, exceptions);
        return new MethodVisitor(Opcodes.ASM9, method) {
            // A native method has no code, so it is never visited here.
            @Override
            public void visitCode() {
                super.visitCode();
                if (hook.checks(name, descriptor)) {
                    Hook.writeCheck(method, access, descriptor);
                    checks++;
                }
            }

            @Override
            public void visitInsn(int opcode) {
                if (opcode == Opcodes.RETURN && hook.binds(name, descriptor)) {
                    hook.writeBound(method);
                }
                super.visitInsn(opcode);
            }
        };
    }
}
