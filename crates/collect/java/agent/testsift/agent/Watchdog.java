package testsift.agent;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import testsift.agent.Running.Outcome;

/** Stops tests when {@code watch.rs} asks, and saves the result and the lines of one that ends the JVM. */
final class Watchdog {
    /** Any other request is the name of a test or group, or is empty if the JVM is stuck outside all of them. */
    private static final String STOP_ALL = "*";
    private static final long MILLIS_TO_NOTICE = 500;
    private static final long MILLIS_TO_TEAR_DOWN = 5_000;

    private final Recorder recorder;
    private final ProjectClasses project;
    private final Selection selection;

    Watchdog(Recorder recorder, ProjectClasses project, Selection selection) {
        this.recorder = recorder;
        this.project = project;
        this.selection = selection;
    }

    /** The file is opened now, since a test's security manager may forbid that later. */
    void start(File requests) throws IOException {
        requests.createNewFile();
        BufferedReader lines =
            new BufferedReader(new InputStreamReader(new FileInputStream(requests), StandardCharsets.UTF_8));
        Threads.repeat("watchdog", () -> obey(lines));
        Threads.atExit(() -> exiting(false));
    }

    private void obey(BufferedReader requests) {
        String request;
        try {
            request = requests.readLine();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
        if (STOP_ALL.equals(request)) {
            stopAll();
        } else if ("".equals(request)) {
            stopDiscovery();
        } else if (request != null) {
            stop(request);
        }
    }

    /** If the test gives way, the JVM goes on with the next. */
    private void stop(String name) {
        List<Running> stopped = recorder.abort(name, Outcome.STOPPED, "", null);
        unwind(stopped);
        if (!Threads.await(MILLIS_TO_TEAR_DOWN, () -> stopped.stream().noneMatch(recorder::isRunning))) {
            recorder.close(true);
            exit();
        }
    }

    private void stopAll() {
        List<Running> stopped;
        synchronized (recorder) {
            selection.end();
            stopped = recorder.isInTest() ? recorder.abort(null, Outcome.STOPPED, "", null) : Arrays.asList();
            recorder.mute();
        }
        unwind(stopped);
        Threads.await(MILLIS_TO_TEAR_DOWN, () -> !recorder.isBusy());
        exit();
    }

    private void stopDiscovery() {
        for (StackTraceElement[] stack : Thread.getAllStackTraces().values()) {
            String culprit = outermostTestClass(stack);
            if (culprit != null && !recorder.isBusy()) {
                recorder.groupStarted(culprit, culprit);
                recorder.abort(null, Outcome.STOPPED, "", stack);
                recorder.close(true);
                exit();
            }
        }
    }

    /** Makes tests throw, so that their {@code finally} blocks and tear-down methods run. */
    @SuppressWarnings({"deprecation", "removal"})
    private void unwind(List<Running> tests) {
        tests.forEach(test -> test.thread.interrupt());
        for (Running test : tests) {
            if (!Threads.await(MILLIS_TO_NOTICE, () -> !test.thread.isInterrupted() || !recorder.isRunning(test))) {
                try {
                    test.thread.stop();
                } catch (UnsupportedOperationException | NoSuchMethodError | SecurityException since20) {
                    // Nothing ends a busy loop then, and only the shutdown hooks will run.
                    return;
                }
            }
        }
    }

    /** Runs the shutdown hooks, but does not wait for ever on them. */
    private static void exit() {
        Threads.start("deadline", () -> {
            Threads.await(MILLIS_TO_TEAR_DOWN, () -> false);
            Runtime.getRuntime().halt(1);
        });
        Runtime.getRuntime().exit(1);
    }

    /** A framework cannot stop a loop that it has timed out, whose lines would then count for every later test. */
    void exitIfCodeStillRuns() {
        for (Map.Entry<Thread, StackTraceElement[]> thread : Thread.getAllStackTraces().entrySet()) {
            boolean busy = thread.getKey() != Thread.currentThread()
                && thread.getKey().getState() == Thread.State.RUNNABLE;
            for (StackTraceElement frame : thread.getValue()) {
                if (busy && !selection.isOver() && project.isMeasured(frame.getClassName())) {
                    recorder.close(true);
                    exit();
                }
            }
        }
    }

    void exiting(boolean hooksHaveRun) {
        if (selection.isOver()) {
            // Whoever asked for the stop waits for the journal's end.
            if (hooksHaveRun) {
                recorder.close(false);
            }
            return;
        }
        StackTraceElement[] stack = exitingStack();
        synchronized (recorder) {
            String culprit = outermostTestClass(stack);
            if (culprit != null && !recorder.isBusy()) {
                // The runner was still looking for the class's tests.
                recorder.groupStarted(culprit, culprit);
            }
            String reason = "the test did not finish: it ended the JVM";
            recorder.close(!recorder.abort(null, Outcome.FAILED, reason, stack).isEmpty());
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
