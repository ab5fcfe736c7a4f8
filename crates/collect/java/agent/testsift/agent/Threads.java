package testsift.agent;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** The agent's own threads. */
final class Threads {
    private static final long PAUSE = TimeUnit.MILLISECONDS.toNanos(25);
    /** In the JVM's own group, tests that count or interrupt their threads do not meet ours. */
    private static final ThreadGroup GROUP = Thread.currentThread().getThreadGroup().getParent();

    private Threads() {
    }

    static void start(String name, Runnable work) {
        Thread thread = new Thread(GROUP, work, "testsift " + name);
        thread.setDaemon(true);
        thread.start();
    }

    static void repeat(String name, Runnable step) {
        start(name, () -> {
            while (true) {
                pause();
                step.run();
            }
        });
    }

    static void atExit(Runnable work) {
        Runtime.getRuntime().addShutdownHook(new Thread(GROUP, work, "testsift exit"));
    }

    /** Whether the condition came to hold within the time. */
    static boolean await(long millis, BooleanSupplier condition) {
        long deadline = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(millis);
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                return false;
            }
            pause();
        }
        return true;
    }

    private static void pause() {
        LockSupport.parkNanos(PAUSE);
        Thread.interrupted();
    }
}
