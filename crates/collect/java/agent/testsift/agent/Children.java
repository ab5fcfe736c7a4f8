package testsift.agent;

import java.io.File;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import testsift.boot.Hooks;

/** Puts the agent into the JVMs that tests start, whatever environment they give them. */
final class Children {
    /** The system property that tells a child where its parent's journal is. */
    static final String JOURNAL = "testsift.journal";
    private static final String OPTIONS = "JAVA_TOOL_OPTIONS";

    private final List<String> options;

    Children(Settings plan, Journal journal) {
        options = new ArrayList<>(plan.all("child-option"));
        if (!options.isEmpty()) {
            options.add("-D" + JOURNAL + "=" + journal.beside("journal"));
        }
    }

    /** The listener of a child. It reports its lines as it goes, since a server outlives tests and may be killed. */
    Hooks.Listener reportTo(Journal journal, Probes probes) {
        int lengthOfNothing = probes.take().length;
        Runnable report = () -> {
            synchronized (probes) {
                byte[] coverage = probes.take();
                if (coverage.length > lengthOfNothing) {
                    journal.entry(Journal.Kind.CHILD_RAN).bytes(coverage).write();
                }
            }
        };
        Threads.repeat("reporter", report);
        Threads.atExit(report);
        return (name, self, first, second) -> {
            Hook hook = Hook.valueOf(name);
            if (hook == Hook.HALTING || hook == Hook.SHUT_DOWN) {
                report.run();
            }
            return name.startsWith("CHILD") ? heard(hook, first, (String[]) second) : first;
        };
    }

    @SuppressWarnings("unchecked")
    Object heard(Hook hook, Object value, String[] command) {
        // The variable makes a JVM write to its standard error, so it serves only for scripts.
        boolean isJava = new File(command[0]).getName().matches("javaw?(\\.exe)?");
        // Mocking libraries start this one, and it runs none of the project's code.
        boolean isAttacher = Arrays.asList(command).contains("net.bytebuddy.agent.Attacher");
        if (options.isEmpty() || isAttacher || isJava != (hook == Hook.CHILD_COMMAND)) {
            return value;
        }
        return isJava ? withOptions(command) : withVariable((Map<String, String>) value);
    }

    private String[] withOptions(String[] command) {
        List<String> words = new ArrayList<>(Arrays.asList(command));
        words.addAll(1, options);
        return words.toArray(new String[0]);
    }

    /** Only a {@link ProcessBuilder} makes the kind of map that the JDK expects. */
    private Map<String, String> withVariable(Map<String, String> given) {
        Map<String, String> environment = new ProcessBuilder().environment();
        if (given != null) {
            environment.keySet().retainAll(given.keySet());
            given.forEach((name, value) -> {
                // Putting an inherited value again would spoil bytes that are no text.
                if (!value.equals(environment.get(name))) {
                    environment.put(name, value);
                }
            });
        }
        if (!environment.getOrDefault(OPTIONS, "").contains(JOURNAL)) {
            environment.merge(OPTIONS, '"' + String.join("\" \"", options) + '"', (own, ours) -> own + " " + ours);
        }
        return environment;
    }
}
