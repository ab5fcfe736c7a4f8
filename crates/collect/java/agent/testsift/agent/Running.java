package testsift.agent;

/** A test, or a group of tests, that has started. */
final class Running {
    enum Outcome { PASSED, FAILED, SKIPPED, STOPPED }

    /** The object that reported it. */
    final Object source;
    final Object key;
    final String name;
    final Failure failure;
    final Thread thread = Thread.currentThread();
    final long started = System.nanoTime();
    Outcome outcome = Outcome.PASSED;
    /** What it had run when it failed. What follows only describes the failure. */
    byte[] coverage;

    Running(Object source, Object key, String name, Failure failure) {
        this.source = source;
        this.key = key;
        this.name = name;
        this.failure = failure;
    }
}
