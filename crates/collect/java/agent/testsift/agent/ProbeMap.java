package testsift.agent;

import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Which line each probe stands for, read from the class as it runs: a loader may have changed it since the build. */
final class ProbeMap {
    private ProbeMap() {
    }

    private static final class Read {
        final int probe;
        final String owner;

        Read(int probe, String owner) {
            this.probe = probe;
            this.owner = owner;
        }
    }

    /**
     * Ends the entry with the class, its source file, and for each method its pairs of probe and line, then its
     * pairs of probe and another class whose static field that line reads.
     */
    static void write(byte[] probed, MarkedClass marked, ProjectClasses project, Journal.Entry entry) {
        ClassNode type = new ClassNode();
        new ClassReader(probed).accept(type, ClassReader.SKIP_FRAMES);
        String name = type.name.replace('/', '.');
        entry.text(name).text(type.sourceFile);
        for (MethodNode method : type.methods) {
            if (isWrittenByHand(type, method)) {
                List<Read> reads = new ArrayList<>();
                List<Integer> pairs = pairs(method, marked.isMarked(method.name, method.desc), reads);
                reads.removeIf(read -> read.owner.equals(name) || !project.isMeasured(read.owner));
                entry.text(method.name).number(pairs.size() / 2);
                pairs.forEach(entry::number);
                entry.number(reads.size());
                reads.forEach(read -> entry.number(read.probe).text(read.owner));
            }
        }
        entry.write();
    }

    private static boolean isWrittenByHand(ClassNode type, MethodNode method) {
        boolean synthetic = ((type.access | method.access) & Opcodes.ACC_SYNTHETIC) != 0;
        boolean ofEveryEnum = (type.access & Opcodes.ACC_ENUM) != 0 && ("values".equals(method.name)
            || "valueOf".equals(method.name) && method.desc.startsWith("(Ljava/lang/String;)"));
        // EvoSuite copies the static initialiser, and calls the copy after every test.
        boolean copy = "__STATIC_RESET".equals(method.name);
        return method.name.contains("lambda$") || !(synthetic || ofEveryEnum || copy);
    }

    /** In a method without marks, a probe stands for the lines since the one before it. */
    private static List<Integer> pairs(MethodNode method, boolean marked, List<Read> reads) {
        List<Integer> pairs = new ArrayList<>();
        List<Integer> waiting = new ArrayList<>();
        int probeArray = -1;
        for (AbstractInsnNode node : method.instructions) {
            if (node instanceof LineNumberNode) {
                if (marked) {
                    waiting.clear();
                }
                if (!marked || node.getNext().getOpcode() == Opcodes.NOP) {
                    waiting.add(((LineNumberNode) node).line);
                }
            } else if (node.getOpcode() == Opcodes.GETSTATIC && !pairs.isEmpty()) {
                reads.add(new Read(pairs.get(pairs.size() - 2), ((FieldInsnNode) node).owner.replace('/', '.')));
            } else if (node.getOpcode() == Opcodes.ASTORE && probeArray < 0) {
                // JaCoCo begins each method by storing the array.
                probeArray = ((VarInsnNode) node).var;
            } else if (node.getOpcode() == Opcodes.ALOAD && ((VarInsnNode) node).var == probeArray) {
                for (int line : waiting) {
                    pairs.add(constant(node.getNext()));
                    pairs.add(line);
                }
                waiting.clear();
            }
        }
        return pairs;
    }

    private static int constant(AbstractInsnNode node) {
        if (node instanceof IntInsnNode) {
            return ((IntInsnNode) node).operand;
        }
        return node instanceof LdcInsnNode ? (Integer) ((LdcInsnNode) node).cst : node.getOpcode() - Opcodes.ICONST_0;
    }
}
