package testsift.agent;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import testsift.boot.Hooks;

/** Hands each hook to the class that knows its framework. */
final class Dispatcher implements Hooks.Listener {
    private final Recorder recorder;
    private final Selection selection;
    private final Watchdog watchdog;
    private final JUnit3 junit3;
    private final JUnit4 junit4;
    private final Platform platform;

    Dispatcher(Recorder recorder, Selection selection, Watchdog watchdog) {
        this.recorder = recorder;
        this.selection = selection;
        this.watchdog = watchdog;
        junit3 = new JUnit3(recorder, selection);
        junit4 = new JUnit4(recorder, selection);
        platform = new Platform(recorder, selection);
    }

    @Override
    public Object heard(String name, Object self, Object first, Object second) {
        try {
            Object result = dispatch(Hook.valueOf(name), self, first, second);
            if (recorder.takeTimedOut()) {
                watchdog.haltIfCodeStillRuns();
            }
            return result;
        } catch (RuntimeException cause) {
            // Our trouble must not become a test's failure.
            recorder.warn("this version of JUnit is not fully understood, so tests may be missing: " + cause);
            return first;
        }
    }

    private Object dispatch(Hook hook, Object self, Object first, Object second) {
        if (hook.name().startsWith("JUNIT3")) {
            junit3.heard(hook, self, first, second);
        } else if (hook.name().startsWith("JUNIT4")) {
            return junit4.heard(hook, self, first);
        } else if (hook.name().startsWith("PLATFORM")) {
            return platform.heard(hook, self, first, second);
        } else if (hook == Hook.HALTING) {
            watchdog.exiting();
        } else if (hook == Hook.TESTNG) {
            recorder.note(Journal.Kind.TESTNG);
        } else if (hook == Hook.UNLOADABLE_CLASS) {
            recorder.failed(null, first, (String) first, (Throwable) second);
        } else {
            return arrangeClasses((Iterator<?>) first);
        }
        return first;
    }

    private Iterator<?> arrangeClasses(Iterator<?> classes) {
        if (!recorder.mayArrange()) {
            return classes;
        }
        List<Object> all = new ArrayList<>();
        classes.forEachRemaining(all::add);
        return Selection.arrange(all, type -> selection.placeOfClass((Class<?>) type), true).iterator();
    }
}
