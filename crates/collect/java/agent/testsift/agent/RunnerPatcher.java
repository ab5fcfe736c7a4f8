package testsift.agent;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Adds a call of {@link testsift.boot.Hooks} at each {@link Hook}, as its class is loaded. */
final class RunnerPatcher implements ClassFileTransformer {
    static final String CALL =
        "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;";

    private final Set<String> owners = new HashSet<>();

    private RunnerPatcher() {
        for (Hook hook : Hook.values()) {
            owners.add(hook.owner);
        }
    }

    static void install(Instrumentation instrumentation) throws ClassNotFoundException {
        Class<?> shutdown = Class.forName(Hook.HALTING.owner.replace('/', '.'));
        instrumentation.addTransformer(new RunnerPatcher(), true);
        try {
            instrumentation.retransformClasses(shutdown);
        } catch (UnmodifiableClassException refused) {
            // Then a test that calls Runtime.halt still fails, but without its lines.
            return;
        }
    }

    @Override
    public byte[] transform(ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] code) {
        if (!owners.contains(name)) {
            return null;
        }
        ClassNode type = new ClassNode();
        new ClassReader(code).accept(type, 0);
        for (Hook hook : Hook.values()) {
            for (MethodNode method : type.methods) {
                if (hook.owner.equals(name) && hook.method.equals(method.name)) {
                    patch(method, hook);
                }
            }
        }
        ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
        type.accept(writer);
        return writer.toByteArray();
    }

    private static void patch(MethodNode method, Hook hook) {
        if (hook.moment == Hook.Moment.FIRST_ARGUMENT || hook.moment == Hook.Moment.SECOND_ARGUMENT) {
            method.instructions.insert(replacement(method, hook));
            return;
        }
        if (hook.moment == Hook.Moment.ENTRY) {
            method.instructions.insert(call(method, hook));
            return;
        }
        for (AbstractInsnNode node : method.instructions.toArray()) {
            if (node.getOpcode() == (hook.moment == Hook.Moment.EXIT ? Opcodes.RETURN : Opcodes.ARETURN)) {
                method.instructions.insertBefore(node, call(method, hook));
            }
        }
    }

    /** The listener gets the argument, and the method's first one. */
    private static InsnList replacement(MethodNode method, Hook hook) {
        int index = hook.moment == Hook.Moment.FIRST_ARGUMENT ? 0 : 1;
        InsnList code = new InsnList();
        code.add(new VarInsnNode(Opcodes.ALOAD, index));
        code.add(new VarInsnNode(Opcodes.ALOAD, 0));
        code.add(new InsnNode(Opcodes.ACONST_NULL));
        code.add(new LdcInsnNode(hook.name()));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "testsift/boot/Hooks", "call", CALL, false));
        code.add(new TypeInsnNode(Opcodes.CHECKCAST, Type.getArgumentTypes(method.desc)[index].getInternalName()));
        code.add(new VarInsnNode(Opcodes.ASTORE, index));
        return code;
    }

    private static InsnList call(MethodNode method, Hook hook) {
        boolean replacesResult = hook.moment == Hook.Moment.RESULT;
        InsnList code = new InsnList();
        if (!replacesResult) {
            code.add(variable(method, 1));
        }
        code.add(replacesResult ? new InsnNode(Opcodes.ACONST_NULL) : variable(method, 2));
        code.add(variable(method, 0));
        code.add(new LdcInsnNode(hook.name()));
        code.add(new MethodInsnNode(Opcodes.INVOKESTATIC, "testsift/boot/Hooks", "call", CALL, false));
        code.add(replacesResult
            ? new TypeInsnNode(Opcodes.CHECKCAST, Type.getReturnType(method.desc).getInternalName())
            : new InsnNode(Opcodes.POP));
        return code;
    }

    /** Loads {@code this} (0) or an argument (from 1), or null if there is none. No hook takes a primitive. */
    private static AbstractInsnNode variable(MethodNode method, int index) {
        boolean exists = (method.access & Opcodes.ACC_STATIC) == 0 && index <= Type.getArgumentCount(method.desc);
        return exists ? new VarInsnNode(Opcodes.ALOAD, index) : new InsnNode(Opcodes.ACONST_NULL);
    }
}
