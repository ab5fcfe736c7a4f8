package testsift.boot;

import java.io.File;
import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The entry of {@code -javaagent}. All but this package is loaded apart, where the tests cannot meet our ASM. */
public final class Agent {
    private static final String LIBRARY = "library\t";
    private static final String OWN_PACKAGE = "testsift/agent/";

    private static boolean started;

    private Agent() {
    }

    /** Starts recording, as the file named by {@code planFile} says. */
    public static void premain(String planFile, Instrumentation instrumentation) throws Exception {
        // A child JVM can be given the agent by its options and by its environment.
        if (started) {
            return;
        }
        started = true;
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
            loadAll(new File(library.toURI()), loader);
        }
        Class.forName("testsift.agent.Startup", true, loader)
            .getMethod("start", List.class, Instrumentation.class)
            .invoke(null, plan, instrumentation);
    }

    /** An agent that comes later, as EvoSuite's does, would rewrite the classes that are not loaded yet. */
    private static void loadAll(File library, ClassLoader loader) throws IOException, ClassNotFoundException {
        List<String> files = new ArrayList<>();
        if (library.isDirectory()) {
            for (String name : new File(library, OWN_PACKAGE).list()) {
                files.add(OWN_PACKAGE + name);
            }
        } else {
            try (ZipFile jar = new ZipFile(library)) {
                for (ZipEntry entry : Collections.list(jar.entries())) {
                    files.add(entry.getName());
                }
            }
        }
        for (String file : files) {
            if (file.endsWith(".class") && !file.endsWith("module-info.class")) {
                loader.loadClass(file.substring(0, file.lastIndexOf('.')).replace('/', '.'));
            }
        }
    }
}
