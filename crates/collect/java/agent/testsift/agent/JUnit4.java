package testsift.agent;

import static testsift.agent.Reflection.call;

import java.util.Collection;

/** JUnit 4's runners, on their own or under the Vintage engine. */
final class JUnit4 {
    private static final String DESCRIPTION = "org.junit.runner.Description";
    private static final String FAILURE = "org.junit.runner.notification.Failure";
    private static final String RUNNER = "org.junit.runners.ParentRunner";

    private final Recorder recorder;
    private final Selection selection;

    JUnit4(Recorder recorder, Selection selection) {
        this.recorder = recorder;
        this.selection = selection;
    }

    Object heard(Hook hook, Object self, Object value) {
        switch (hook) {
            case JUNIT4_CHILDREN:
                return recorder.mayArrange() ? arrange(self, (Collection<?>) value) : value;
            case JUNIT4_RUNNER_STARTED:
                Class<?> type = testClass(self);
                recorder.groupStarted(self, type == null ? "" : type.getName());
                break;
            case JUNIT4_RUNNER_ENDED:
                recorder.groupEnded(self);
                break;
            case JUNIT4_STARTED:
                if (selection.isOver()) {
                    // The runner then unwinds through its classes' tear-down.
                    call(self, "org.junit.runner.notification.RunNotifier", "pleaseStop");
                    break;
                }
                recorder.testStarted(self, value, name(value));
                break;
            case JUNIT4_FAILED:
                Object failing = call(value, FAILURE, "getDescription");
                recorder.failed(self, failing, name(failing), (Throwable) call(value, FAILURE, "getException"));
                break;
            case JUNIT4_ASSUMED:
                Object assuming = call(value, FAILURE, "getDescription");
                recorder.skipped(self, assuming, name(assuming));
                break;
            case JUNIT4_IGNORED:
                recorder.skipped(self, value, name(value));
                break;
            default:
                recorder.testEnded(self, value);
        }
        return value;
    }

    private Object arrange(Object runner, Collection<?> children) {
        boolean sort = !Selection.fixesItsOrder(testClass(runner));
        return Selection.arrange(children, child -> place(call(runner, RUNNER, "describeChild", child)), sort);
    }

    private int place(Object description) {
        String name = name(description);
        Collection<?> children = (Collection<?>) call(description, DESCRIPTION, "getChildren");
        if (selection.skips(name)) {
            return Selection.NOWHERE;
        }
        if (!children.isEmpty()) {
            return Selection.firstPlace(children, this::place);
        }
        return name.contains("#") ? selection.placeOfTest(name) : Selection.LAST;
    }

    private static Class<?> testClass(Object runner) {
        Object model = call(runner, RUNNER, "getTestClass");
        return (Class<?>) call(model, "org.junit.runners.model.TestClass", "getJavaClass");
    }

    private static String name(Object description) {
        return Names.ofDisplayName((String) call(description, DESCRIPTION, "getDisplayName"));
    }
}
