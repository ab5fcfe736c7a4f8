package testsift.agent;

import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lines of a key, a tab and a value. A key may repeat. */
final class Settings {
    private final Map<String, List<String>> values = new HashMap<>();

    Settings(List<String> lines) {
        for (String line : lines) {
            int tab = line.indexOf('\t');
            if (tab > 0) {
                values.computeIfAbsent(line.substring(0, tab), key -> new ArrayList<>()).add(line.substring(tab + 1));
            }
        }
    }

    boolean has(String key) {
        return values.containsKey(key);
    }

    List<String> all(String key) {
        return values.getOrDefault(key, Collections.emptyList());
    }

    String value(String key) {
        return all(key).get(0);
    }

    Path path(String key) {
        return Paths.get(value(key));
    }
}
