package testsift.agent;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.zip.CRC32;

/** Which tests run, and in which order. A test's place is lower the sooner it runs, and 0 if it is new. */
final class Selection {
    /** The place of what does not run. */
    static final int NOWHERE = Integer.MAX_VALUE;
    /** The place of a group that has no test to run but is kept. */
    static final int LAST = NOWHERE - 1;

    private final int shardNumber;
    private final int shardCount;
    private final boolean restricted;
    private final Set<String> only;
    private final Set<String> groupsOfOnly = new HashSet<>();
    private final Set<String> skipped;
    private final Map<String, Integer> places = new HashMap<>();
    private volatile boolean over;

    Selection(Settings plan) {
        String[] shard = (plan.has("shard") ? plan.value("shard") : "1/1").split("/");
        shardNumber = Integer.parseInt(shard[0]);
        shardCount = Integer.parseInt(shard[1]);
        restricted = plan.has("restricted");
        only = new HashSet<>(plan.all("only"));
        only.forEach(name -> groupsOfOnly.addAll(selfAndGroups(name)));
        skipped = new HashSet<>(plan.all("skip"));
        // Two modules may have tests of one name, so what has run is listed by working folder.
        String here = System.getProperty("user.dir") + "\t";
        for (String done : plan.all("done")) {
            if (done.startsWith(here)) {
                skipped.add(done.substring(here.length()));
            }
        }
        int place = 0;
        for (String name : plan.all("order")) {
            int placeOfName = wants(name) ? ++place : LAST;
            selfAndGroups(name).forEach(key -> places.merge(key, placeOfName, Math::min));
        }
    }

    private static List<String> selfAndGroups(String name) {
        String className = Names.className(name);
        return Arrays.asList(name, Names.withoutCase(name), className, Names.outermost(className));
    }

    /** No further test is to start. */
    void end() {
        over = true;
    }

    boolean isOver() {
        return over;
    }

    boolean leavesAllAsItIs() {
        return !over && shardCount == 1 && !restricted && skipped.isEmpty() && places.isEmpty();
    }

    boolean wants(String test) {
        CRC32 checksum = new CRC32();
        checksum.update(test.getBytes(StandardCharsets.UTF_8));
        return checksum.getValue() % shardCount + 1 == shardNumber
            && (!restricted || isNamed(test))
            && !skips(test);
    }

    /** A class or method whose set-up has failed is asked for by its own name. */
    private boolean isNamed(String name) {
        for (String key : selfAndGroups(name)) {
            if (only.contains(key)) {
                return true;
            }
        }
        return false;
    }

    boolean skips(String name) {
        return over || skipped.contains(name) || skipped.contains(Names.className(name));
    }

    int placeOfTest(String name) {
        return wants(name) ? places.getOrDefault(name, 0) : NOWHERE;
    }

    /** For a method or class whose cases are not known before it runs. */
    int placeOfGroup(String name) {
        boolean wanted = !skips(name) && (!restricted || groupsOfOnly.contains(name) || isNamed(name));
        return wanted ? places.getOrDefault(name, 0) : NOWHERE;
    }

    /** A suite runs tests of other classes, so only a class that is skipped by name has no place. */
    int placeOfClass(Class<?> type) {
        if (skips(type.getName())) {
            return NOWHERE;
        }
        int place = places.getOrDefault(type.getName(), 0);
        return place > 0 && hasNewTest(type) ? 0 : place;
    }

    private boolean hasNewTest(Class<?> type) {
        for (Method method : type.getMethods()) {
            String name = Names.of(type.getName(), method.getName());
            if (isAnnotated(method, "org.junit.Test") && !isAnnotated(method, "org.junit.Ignore")
                    && wants(name) && !places.containsKey(name)) {
                return true;
            }
        }
        return false;
    }

    /** Tests whose class asks for an order may depend on it. */
    static boolean fixesItsOrder(Class<?> type) {
        return type != null && (isAnnotated(type, "org.junit.FixMethodOrder")
            || isAnnotated(type, "org.junit.runner.OrderWith")
            || isAnnotated(type, "org.junit.jupiter.api.TestMethodOrder"));
    }

    private static boolean isAnnotated(AnnotatedElement element, String name) {
        for (Annotation annotation : element.getAnnotations()) {
            if (annotation.annotationType().getName().equals(name)) {
                return true;
            }
        }
        return false;
    }

    /** The items that have a place, sorted by it if they may be. */
    static List<Object> arrange(Iterable<?> items, ToIntFunction<Object> placeOf, boolean sort) {
        Map<Object, Integer> placed = new IdentityHashMap<>();
        List<Object> kept = new ArrayList<>();
        for (Object item : items) {
            placed.put(item, placeOf.applyAsInt(item));
            if (placed.get(item) != NOWHERE) {
                kept.add(item);
            }
        }
        if (sort) {
            kept.sort(Comparator.comparing(placed::get));
        }
        return kept;
    }

    static int firstPlace(Iterable<?> items, ToIntFunction<Object> placeOf) {
        int first = NOWHERE;
        for (Object item : items) {
            first = Math.min(first, placeOf.applyAsInt(item));
        }
        return first;
    }
}
