package testsift.agent;

import java.lang.instrument.ClassFileTransformer;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/** Marks the start and the end of each static initialiser, so that all it calls can count for the class's users. */
final class Initializers implements ClassFileTransformer {
    private static final String INITIALIZER = "<clinit>";
    private static final int HOOK_ARGUMENTS = 4;

    private final ProjectClasses project;
    private final Journal journal;
    private final Probes probes;

    Initializers(ProjectClasses project, Journal journal, Probes probes) {
        this.project = project;
        this.journal = journal;
        this.probes = probes;
    }

    /** It takes no lock of the recorder's, whose holder may be waiting for this very class. */
    void heard(Hook hook, String className) {
        journal.entry(Journal.Kind.valueOf(hook.name())).text(className).bytes(probes.take()).write();
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        // Another loader may not show our hooks to its classes.
        if (loader != ClassLoader.getSystemClassLoader() || name == null || redefined != null) {
            return null;
        }
        String className = name.replace('/', '.');
        if (!project.contains(className) || !new String(code, StandardCharsets.ISO_8859_1).contains(INITIALIZER)) {
            return null;
        }
        ClassReader reader = new ClassReader(code);
        ClassWriter writer = new ClassWriter(reader, 0);
        reader.accept(new ClassVisitor(Opcodes.ASM9, writer) {
            @Override
            public MethodVisitor visitMethod(int access, String method, String type, String generic, String[] thrown) {
                MethodVisitor next = super.visitMethod(access, method, type, generic, thrown);
                return INITIALIZER.equals(method) ? new Marker(next, className) : next;
            }
        }, 0);
        return writer.toByteArray();
    }

    private static final class Marker extends MethodVisitor {
        private final String className;

        Marker(MethodVisitor next, String className) {
            super(Opcodes.ASM9, next);
            this.className = className;
        }

        @Override
        public void visitCode() {
            super.visitCode();
            call(Hook.INITIALIZER_STARTED);
        }

        @Override
        public void visitInsn(int opcode) {
            if (opcode == Opcodes.RETURN) {
                call(Hook.INITIALIZER_ENDED);
            }
            super.visitInsn(opcode);
        }

        @Override
        public void visitMaxs(int maxStack, int maxLocals) {
            super.visitMaxs(maxStack + HOOK_ARGUMENTS, maxLocals);
        }

        private void call(Hook hook) {
            mv.visitLdcInsn(className);
            mv.visitInsn(Opcodes.ACONST_NULL);
            mv.visitInsn(Opcodes.ACONST_NULL);
            mv.visitLdcInsn(hook.name());
            mv.visitMethodInsn(Opcodes.INVOKESTATIC, "testsift/boot/Hooks", "call", RunnerPatcher.CALL, false);
            mv.visitInsn(Opcodes.POP);
        }
    }
}
