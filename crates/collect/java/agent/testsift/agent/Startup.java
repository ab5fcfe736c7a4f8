package testsift.agent;

import java.io.File;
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
        String parent = System.clearProperty(Children.JOURNAL);
        if (parent != null && !(plan.has("jacoco") && new File(parent).isFile())) {
            // A child that is started after its run has ended.
            return;
        }
        Journal journal = parent == null ? Journal.create(plan.path("journals")) : new Journal(new File(parent));
        ProjectClasses project = new ProjectClasses(plan);
        Probes probes = () -> new byte[0];
        if (plan.has("jacoco")) {
            probes = JaCoCo.start(plan.path("jacoco"), instrumentation, project, journal);
        }
        Children children = new Children(plan, journal);
        Hooks.listen(parent == null
            ? listenToTests(plan, instrumentation, journal, project, probes, children)
            : children.reportTo(journal, probes));
        RunnerPatcher.install(instrumentation);
    }

    private static Hooks.Listener listenToTests(Settings plan, Instrumentation instrumentation, Journal journal,
            ProjectClasses project, Probes probes, Children children) throws IOException {
        if (!plan.has("as-it-is")) {
            // A JVM has one set of probes, so it runs one test at a time.
            System.setProperty("junit.vintage.execution.parallel.enabled", "false");
        }
        Initializers initializers = new Initializers(project, journal, probes);
        if (plan.has("jacoco")) {
            instrumentation.addTransformer(initializers);
        }
        boolean describes = plan.has("describe-launch") && !Boolean.getBoolean("testsift.needs-build");
        Launch launch = new Launch(project, describes ? journal.beside("launch") : null);
        if (describes) {
            instrumentation.addTransformer(launch);
        }
        Selection selection = new Selection(plan);
        Recorder recorder = new Recorder(journal, probes, project, selection, plan.has("as-it-is"));
        Watchdog watchdog = new Watchdog(recorder, project, selection);
        watchdog.start(journal.beside("requests"));
        return new Dispatcher(recorder, selection, journal, watchdog, launch, children, initializers);
    }
}
