package testsift.agent;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.util.List;
import testsift.boot.Hooks;

/** Puts the agent's parts together. */
public final class Startup {
    private Startup() {
    }

    /** Called once, before the JVM's main class is loaded. */
    public static void start(List<String> planLines, Instrumentation instrumentation)
            throws IOException, ReflectiveOperationException {
        Settings plan = new Settings(planLines);
        Journal journal = new Journal(plan.path("journals"));
        ProjectClasses project = new ProjectClasses(plan);
        Probes probes = () -> new byte[0];
        if (plan.has("jacoco")) {
            probes = JaCoCo.start(plan.path("jacoco"), instrumentation, project, journal);
        }
        Selection selection = new Selection(plan);
        Recorder recorder = new Recorder(journal, probes, project, selection);
        Watchdog watchdog = new Watchdog(recorder, project, Long.parseLong(plan.value("time-limit")));
        Hooks.listen(new Dispatcher(recorder, selection, watchdog));
        RunnerPatcher.install(instrumentation);
        watchdog.start();
    }
}
