package testsift.agent;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The names of the project's own classes. Names, not places, since some class loaders hide where a class is from. */
final class ProjectClasses {
    private static final String SUFFIX = ".class";

    private final Set<String> main = new HashSet<>();
    private final Set<String> tests = new HashSet<>();
    private final boolean measuresTests;

    ProjectClasses(Settings plan) throws IOException {
        measuresTests = plan.has("measure-tests");
        try (DirectoryStream<Path> files = Files.newDirectoryStream(plan.path("modules"), "*.module")) {
            for (Path file : files) {
                Settings module = new Settings(Files.readAllLines(file));
                for (String place : module.all("classes")) {
                    list(new File(place), main);
                }
                for (String place : module.all("test-classes")) {
                    list(new File(place), tests);
                }
                tests.addAll(module.all("test-class"));
            }
        }
    }

    boolean isMeasured(String className) {
        return main.contains(className) && !tests.contains(Names.outermost(className))
            || measuresTests && tests.contains(className);
    }

    boolean isTest(String className) {
        return tests.contains(className);
    }

    boolean contains(String className) {
        return main.contains(className) || tests.contains(className);
    }

    private static void list(File place, Set<String> names) throws IOException {
        if (!place.isFile()) {
            listFolder(place, "", names);
            return;
        }
        try (ZipFile jar = new ZipFile(place)) {
            for (ZipEntry entry : Collections.list(jar.entries())) {
                add(entry.getName().replace('/', '.'), names);
            }
        }
    }

    private static void listFolder(File folder, String prefix, Set<String> names) {
        String[] children = folder.list();
        for (String child : children == null ? new String[0] : children) {
            if (!add(prefix + child, names)) {
                listFolder(new File(folder, child), prefix + child + ".", names);
            }
        }
    }

    private static boolean add(String fileName, Set<String> names) {
        boolean isClass = fileName.endsWith(SUFFIX);
        if (isClass) {
            names.add(fileName.substring(0, fileName.length() - SUFFIX.length()));
        }
        return isClass;
    }
}
