package testsift.agent;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

/** Test names, spelled {@code package.Class#method(parameters)[case]}; the last two parts are optional. */
final class Names {
    /** Identity hashes differ from run to run, and a line break would end a line of the plan. */
    private static final Pattern UNSTABLE = Pattern.compile("@[0-9a-f]{5,8}\\b|\\p{Cntrl}");

    private Names() {
    }

    static String of(String className, String method) {
        String name = UNSTABLE.matcher(method == null ? className : className + "#" + method).replaceAll("");
        // Half a surrogate pair must come back from the plan as it went out.
        return new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.UTF_8);
    }

    /** From JUnit 4's {@code method(package.Class)}. */
    static String ofDisplayName(String text) {
        int open = text.lastIndexOf('(');
        if (open < 0 || !text.endsWith(")")) {
            return of(text, null);
        }
        return of(text.substring(open + 1, text.length() - 1), text.substring(0, open));
    }

    static String className(String name) {
        return before('#', name);
    }

    static String withoutCase(String name) {
        return before('[', name);
    }

    static String outermost(String className) {
        return before('$', className);
    }

    private static String before(char mark, String text) {
        int index = text.indexOf(mark);
        return index <= 0 ? text : text.substring(0, index);
    }
}
