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
        ClassLoader loader = new URLClassLoader(libraries.toArray(new URL[0]), platform);
        for (URL library : libraries) {
            loadOwnClasses(new File(library.toURI()), loader);
        }
        Class.forName("testsift.agent.Startup", true, loader)
            .getMethod("start", List.class, Instrumentation.class)
            .invoke(null, plan, instrumentation);
    }

    /** An agent that comes later, as EvoSuite's does, would rewrite those that are not loaded yet. */
    private static void loadOwnClasses(File library, ClassLoader loader) throws ClassNotFoundException {
        String[] files = new File(library, "testsift/agent").list((folder, name) -> name.endsWith(".class"));
        for (String file : files == null ? new String[0] : files) {
            loader.loadClass("testsift.agent." + file.substring(0, file.lastIndexOf('.')));
        }
    }
}
