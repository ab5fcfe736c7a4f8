package testsift.agent;

import static testsift.agent.Reflection.call;

import java.util.List;

/** Suites of {@code TestCase}, run by JUnit 3 or by a later one. */
final class JUnit3 {
    private static final String CASE = "junit.framework.TestCase";
    private static final String SUITE = "junit.framework.TestSuite";
    private static final String DECORATOR = "junit.extensions.TestDecorator";

    private final Recorder recorder;
    private final Selection selection;

    JUnit3(Recorder recorder, Selection selection) {
        this.recorder = recorder;
        this.selection = selection;
    }

    void heard(Hook hook, Object self, Object test, Object thrown) {
        switch (hook) {
            case JUNIT3_SUITE_STARTED:
                arrange(self);
                recorder.groupStarted(self, name(self));
                break;
            case JUNIT3_SETUP_STARTED:
                recorder.groupStarted(self, name(self));
                break;
            case JUNIT3_SUITE_ENDED:
            case JUNIT3_SETUP_ENDED:
                recorder.groupEnded(self);
                break;
            case JUNIT3_STARTED:
                recorder.testStarted(self, test, name(test));
                break;
            case JUNIT3_ENDED:
                recorder.testEnded(self, test);
                if (selection.isOver()) {
                    call(self, "junit.framework.TestResult", "stop");
                }
                break;
            default:
                recorder.failed(self, test, name(test), (Throwable) thrown);
        }
    }

    private void arrange(Object suite) {
        if (recorder.mayArrange()) {
            List<Object> tests = children(suite);
            List<Object> arranged = Selection.arrange(tests, this::place, true);
            tests.clear();
            tests.addAll(arranged);
        }
    }

    private int place(Object test) {
        if (Reflection.is(test, CASE)) {
            return selection.placeOfTest(name(test));
        }
        if (selection.skips(name(test))) {
            return Selection.NOWHERE;
        }
        if (Reflection.is(test, DECORATOR)) {
            return place(call(test, DECORATOR, "getTest"));
        }
        return Reflection.is(test, SUITE) ? Selection.firstPlace(children(test), this::place) : 0;
    }

    @SuppressWarnings("unchecked")
    private static List<Object> children(Object suite) {
        return (List<Object>) Reflection.field(suite, SUITE, "fTests");
    }

    private static String name(Object test) {
        if (Reflection.is(test, CASE)) {
            return Names.of(test.getClass().getName(), (String) call(test, CASE, "getName"));
        }
        return Names.ofDisplayName(test.toString());
    }
}
