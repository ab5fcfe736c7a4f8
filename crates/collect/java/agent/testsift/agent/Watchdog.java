package testsift.agent;

import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Saves the result and the lines of a test that hangs, or that ends the JVM. */
final class Watchdog {
    private static final long CHECK_EVERY = TimeUnit.MILLISECONDS.toNanos(100);

    private final Recorder recorder;
    private final ProjectClasses project;
    private final long limitMillis;

    Watchdog(Recorder recorder, ProjectClasses project, long limitMillis) {
        this.recorder = recorder;
        this.project = project;
        this.limitMillis = limitMillis;
    }

    void start() {
        // In the JVM's own group, tests that count or interrupt their threads do not meet this one.
        ThreadGroup group = Thread.currentThread().getThreadGroup().getParent();
        Thread thread = new Thread(group, this::watch, "testsift watchdog");
        thread.setDaemon(true);
        thread.start();
        Runtime.getRuntime().addShutdownHook(new Thread(group, this::exiting, "testsift exit"));
    }

    private void watch() {
        while (recorder.nanosWithoutProgress() <= TimeUnit.MILLISECONDS.toNanos(limitMillis)) {
            LockSupport.parkNanos(CHECK_EVERY);
            Thread.interrupted();
        }
        synchronized (recorder) {
            recorder.note(Journal.Kind.TIMED_OUT);
            recorder.abort("", null);
            recorder.close(true);
        }
        Runtime.getRuntime().halt(1);
    }

    /** A framework cannot stop a loop that it has timed out, whose lines would then count for every later test. */
    void haltIfCodeStillRuns() {
        for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
            boolean busy = thread.getKey() != Thread.currentThread()
                && thread.getKey().getState() == Thread.State.RUNNABLE;
            for (StackTraceElement frame : thread.getValue()) {
                if (busy && project.isMeasured(frame.getClassName())) {
                    recorder.close(true);
                    Runtime.getRuntime().halt(1);
                }
            }
        }
    }

    void exiting() {
        StackTraceElement[] stack = exitingStack();
        synchronized (recorder) {
            String culprit = outermostTestClass(stack);
            if (culprit != null && recorder.nanosWithoutProgress() == 0) {
                // The runner was still looking for the class's tests.
                recorder.groupStarted(culprit, culprit);
            }
            recorder.close(recorder.abort("the test did not finish: it ended the JVM", stack));
        }
    }

    private static StackTraceElement[] exitingStack() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            for (int index = 0; index < stack.length; index++) {
                String method = stack[index].getClassName() + "." + stack[index].getMethodName();
                if ("java.lang.Runtime.exit".equals(method) || "java.lang.Runtime.halt".equals(method)) {
                    return Arrays.copyOfRange(stack, index, stack.length);
                }
            }
        }
        return null;
    }

    private String outermostTestClass(StackTraceElement[] stack) {
        String found = null;
        for (StackTraceElement frame : stack == null ? new StackTraceElement[0] : stack) {
            found = project.isTest(frame.getClassName()) ? frame.getClassName() : found;
        }
        return found;
    }
}
