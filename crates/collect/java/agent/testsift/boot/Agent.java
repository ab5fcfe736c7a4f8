package testsift.boot;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.List;

/** The entry of {@code -javaagent}. All but this package is loaded apart, where the tests cannot meet our ASM. */
public final class Agent {
    private static final String LIBRARY = "library\t";

    private Agent() {
    }

    /** Starts recording, as the file named by {@code planFile} says. */
    public static void premain(String planFile, Instrumentation instrumentation) throws Exception {
        List<String> plan = Files.readAllLines(Paths.get(planFile));
        List<URL> libraries = new ArrayList<>();
        for (String line : plan) {
            if (line.startsWith(LIBRARY)) {
                libraries.add(new File(line.substring(LIBRARY.length())).toURI().toURL());
            }
        }
        ClassLoader platform = ClassLoader.getSystemClassLoader().getParent();
        Class.forName("testsift.agent.Startup", true, new URLClassLoader(libraries.toArray(new URL[0]), platform))
            .getMethod("start", List.class, Instrumentation.class)
            .invoke(null, plan, instrumentation);
    }
}
