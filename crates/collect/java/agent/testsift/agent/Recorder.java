package testsift.agent;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import testsift.agent.Journal.Kind;

/**
 * Turns the events of all frameworks into journal entries with coverage.
 *
 * <p>Tests lie in groups, such as classes. What a group runs before its first test is set-up, which counts for all
 * its tests; what runs between two tests, such as a constructor, counts for the second. An event has a source, the
 * object that reported it. While a test runs, other sources are adapters or runs nested in the test, and are ignored.
 */
final class Recorder {
    private enum Outcome { PASSED, FAILED, SKIPPED }

    private final Journal journal;
    private final Probes probes;
    private final ProjectClasses project;
    private final Selection selection;
    private final Deque<Running> groups = new ArrayDeque<>();
    private final Map<Object, Running> tests = new LinkedHashMap<>();
    private Object activeSource;
    private Object lastUnstarted;
    private boolean inSetUp;
    private boolean timedOut;
    private boolean closed;
    private long lastEvent;

    Recorder(Journal journal, Probes probes, ProjectClasses project, Selection selection) {
        this.journal = journal;
        this.probes = probes;
        this.project = project;
        this.selection = selection;
    }

    /** A test or a group that has started. */
    private final class Running {
        final Object key;
        final String name;
        final Thread thread = Thread.currentThread();
        final long started = System.nanoTime();
        final Failure failure = new Failure(project);
        Outcome outcome = Outcome.PASSED;

        Running(Object key, String name) {
            this.key = key;
            this.name = name;
        }
    }

    synchronized boolean isInTest() {
        return !tests.isEmpty();
    }

    synchronized boolean mayArrange() {
        return tests.isEmpty() && !selection.leavesAllAsItIs();
    }

    synchronized void discoveryEnded() {
        if (groups.isEmpty() && tests.isEmpty()) {
            write(journal.entry(Kind.STRAY).bytes(probes.take()));
        }
    }

    synchronized void groupStarted(Object key, String name) {
        if (tests.isEmpty() && !isOpenGroup(key)) {
            endSetUp();
            groups.push(new Running(key, name));
            write(journal.entry(Kind.GROUP_STARTED).text(name));
            inSetUp = true;
        }
    }

    synchronized void groupEnded(Object key) {
        while (isOpenGroup(key)) {
            groups.pop();
            write(journal.entry(Kind.GROUP_ENDED).bytes(probes.take()));
            inSetUp = false;
        }
    }

    synchronized void testStarted(Object source, Object key, String name) {
        if (!tests.isEmpty()) {
            if (source != activeSource || tests.containsKey(key)) {
                return;
            }
            warn("some tests ran side by side in one JVM, so their lines are mixed");
        }
        endSetUp();
        activeSource = source;
        tests.put(key, new Running(key, name));
        write(journal.entry(Kind.TEST_STARTED).text(name));
    }

    /** Without a running test, it is a group that failed, in its set-up or tear-down. */
    synchronized void failed(Object source, Object key, String name, Throwable thrown) {
        Running test = find(source, key, name, thrown);
        if (test != null) {
            test.outcome = Outcome.FAILED;
            test.failure.add(thrown);
            reportIfUnstarted(test);
        }
    }

    synchronized void skipped(Object source, Object key, String name) {
        Running test = find(source, key, name, key);
        if (test != null && test.outcome == Outcome.PASSED) {
            test.outcome = Outcome.SKIPPED;
            reportIfUnstarted(test);
        }
    }

    synchronized void testEnded(Object source, Object key) {
        if (source == activeSource && tests.containsKey(key)) {
            Running test = tests.remove(key);
            report(test, probes.take());
            timedOut = test.failure.isTimeout();
        }
    }

    /** Whether the framework's own time limit has ended a test since the last call. */
    synchronized boolean takeTimedOut() {
        boolean taken = timedOut;
        timedOut = false;
        return taken;
    }

    synchronized long nanosWithoutProgress() {
        return tests.isEmpty() && groups.isEmpty() ? 0 : System.nanoTime() - lastEvent;
    }

    /** Fails what is running, at {@code stack} or else where its thread is. Returns whether anything was. */
    synchronized boolean abort(String reason, StackTraceElement[] stack) {
        ArrayList<Running> running = new ArrayList<>(tests.values());
        if (running.isEmpty() && !groups.isEmpty()) {
            running.add(groups.peek());
        }
        for (Running test : running) {
            test.outcome = Outcome.FAILED;
            test.failure.add(reason, stack == null ? test.thread.getStackTrace() : stack, false);
            report(test, probes.take());
        }
        return !running.isEmpty();
    }

    /** Ends the journal. If the JVM is {@code cutShort}, another must run the remaining tests. */
    synchronized void close(boolean cutShort) {
        write(journal.entry(Kind.CLOSED).flag(cutShort));
        closed = true;
    }

    synchronized void note(Kind event) {
        write(journal.entry(event));
    }

    synchronized void warn(String warning) {
        journal.warn(warning);
    }

    /** {@code identity} tells an event that an adapter repeats. */
    private Running find(Object source, Object key, String name, Object identity) {
        if (!tests.isEmpty() && source != activeSource) {
            return null;
        }
        if (tests.containsKey(key)) {
            return tests.get(key);
        }
        boolean repeated = identity != null && identity == lastUnstarted;
        lastUnstarted = identity;
        return repeated ? null : new Running(key, name);
    }

    private void reportIfUnstarted(Running test) {
        if (!tests.containsKey(test.key)) {
            report(test, test.outcome == Outcome.FAILED ? probes.take() : new byte[0]);
        }
    }

    private boolean isOpenGroup(Object key) {
        for (Running group : groups) {
            if (group.key == key) {
                return true;
            }
        }
        return false;
    }

    private void endSetUp() {
        if (inSetUp) {
            write(journal.entry(Kind.SET_UP).bytes(probes.take()));
            inSetUp = false;
        }
    }

    private void report(Running test, byte[] coverage) {
        Journal.Entry entry = journal.entry(Kind.RESULT).text(test.name).number(test.outcome.ordinal());
        test.failure.appendTo(entry.wideNumber(System.nanoTime() - test.started).bytes(coverage));
        write(entry);
    }

    private void write(Journal.Entry entry) {
        lastEvent = System.nanoTime();
        if (!closed) {
            entry.write();
        }
    }
}
