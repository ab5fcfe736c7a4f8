package testsift.agent;

/**
 * The methods of test runners that tell us of tests, or let us choose among them.
 * Hooks, unlike listeners, need no setting in the build and no version of JUnit to compile against.
 */
enum Hook {
    JUNIT3_SUITE_STARTED("junit/framework/TestSuite", "run", Moment.ENTRY),
    JUNIT3_SUITE_ENDED("junit/framework/TestSuite", "run", Moment.EXIT),
    JUNIT3_SETUP_STARTED("junit/extensions/TestSetup", "run", Moment.ENTRY),
    JUNIT3_SETUP_ENDED("junit/extensions/TestSetup", "run", Moment.EXIT),
    JUNIT3_STARTED("junit/framework/TestResult", "startTest", Moment.ENTRY),
    JUNIT3_ERROR("junit/framework/TestResult", "addError", Moment.ENTRY),
    JUNIT3_FAILED("junit/framework/TestResult", "addFailure", Moment.ENTRY),
    JUNIT3_ENDED("junit/framework/TestResult", "endTest", Moment.ENTRY),
    JUNIT3_REPORTED("junit/framework/TestResult", "endTest", Moment.EXIT),

    JUNIT4_CHILDREN("org/junit/runners/ParentRunner", "getFilteredChildren", Moment.RESULT),
    JUNIT4_RUNNER_STARTED("org/junit/runners/ParentRunner", "run", Moment.ENTRY),
    JUNIT4_RUNNER_ENDED("org/junit/runners/ParentRunner", "run", Moment.EXIT),
    JUNIT4_STARTED("org/junit/runner/notification/RunNotifier", "fireTestStarted", Moment.ENTRY),
    JUNIT4_FAILED("org/junit/runner/notification/RunNotifier", "fireTestFailure", Moment.ENTRY),
    JUNIT4_ASSUMED("org/junit/runner/notification/RunNotifier", "fireTestAssumptionFailed", Moment.ENTRY),
    JUNIT4_IGNORED("org/junit/runner/notification/RunNotifier", "fireTestIgnored", Moment.ENTRY),
    JUNIT4_ENDED("org/junit/runner/notification/RunNotifier", "fireTestFinished", Moment.ENTRY),
    JUNIT4_REPORTED("org/junit/runner/notification/RunNotifier", "fireTestFinished", Moment.EXIT),

    PLATFORM_SETTINGS(
        "org/junit/platform/launcher/core/LauncherDiscoveryRequestBuilder", "configurationParameters", Moment.ENTRY),
    PLATFORM_TREE("org/junit/platform/engine/support/hierarchical/HierarchicalTestEngine", "execute", Moment.ENTRY),
    PLATFORM_VINTAGE_TREE("org/junit/vintage/engine/VintageTestEngine", "execute", Moment.ENTRY),
    PLATFORM_EXECUTOR("org/junit/jupiter/engine/JupiterTestEngine", "createExecutorService", Moment.RESULT),
    PLATFORM_SKIPS("org/junit/jupiter/engine/descriptor/JupiterTestDescriptor", "shouldBeSkipped", Moment.RESULT),
    PLATFORM_SKIPS_DYNAMIC(
        "org/junit/jupiter/engine/descriptor/DynamicNodeTestDescriptor", "shouldBeSkipped", Moment.RESULT),
    PLATFORM_STARTED("org/junit/platform/launcher/core/ExecutionListenerAdapter", "executionStarted", Moment.ENTRY),
    PLATFORM_SKIPPED("org/junit/platform/launcher/core/ExecutionListenerAdapter", "executionSkipped", Moment.ENTRY),
    PLATFORM_ENDED("org/junit/platform/launcher/core/ExecutionListenerAdapter", "executionFinished", Moment.ENTRY),
    PLATFORM_REPORTED("org/junit/platform/launcher/core/ExecutionListenerAdapter", "executionFinished", Moment.EXIT),

    /** Surefire's classes; our own runner calls it too. */
    CLASSES("org/apache/maven/surefire/api/util/TestsToRun", "iterator", Moment.RESULT),
    CLASSES_OF_SUREFIRE_2("org/apache/maven/surefire/util/TestsToRun", "iterator", Moment.RESULT),
    TESTNG("org/testng/TestNG", "run", Moment.ENTRY),
    UNLOADABLE_CLASS("", "", Moment.ENTRY),
    INITIALIZER_STARTED("", "", Moment.ENTRY),
    INITIALIZER_ENDED("", "", Moment.EXIT),
    CHILD_COMMAND("java/lang/ProcessImpl", "start", Moment.FIRST_ARGUMENT),
    CHILD_ENVIRONMENT("java/lang/ProcessImpl", "start", Moment.SECOND_ARGUMENT),
    SHUT_DOWN("java/lang/Shutdown", "shutdown", Moment.EXIT),
    HALTING("java/lang/Shutdown", "halt", Moment.ENTRY);

    /** The last three replace a value. Only a static method's arguments can be replaced. */
    enum Moment { ENTRY, EXIT, RESULT, FIRST_ARGUMENT, SECOND_ARGUMENT }

    final String owner;
    final String method;
    final Moment moment;

    Hook(String owner, String method, Moment moment) {
        this.owner = owner;
        this.method = method;
        this.moment = moment;
    }
}
