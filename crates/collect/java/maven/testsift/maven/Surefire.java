package testsift.maven;

import java.io.File;
import java.util.Objects;
import java.util.regex.Pattern;

/** The changes to Surefire's parameters that coverage per test needs. */
final class Surefire {
    private static final Pattern JACOCO_AGENT = Pattern.compile(
        "\"-javaagent:[^\"]*jacoco\\.?agent[^\"]*\"|-javaagent:\\S*jacoco\\.?agent\\S*");

    private Surefire() {
    }

    static void adapt(Goal goal, String jvmArguments, File reports) {
        StringBuilder line = new StringBuilder(
            JACOCO_AGENT.matcher(Objects.toString(goal.get("argLine"), "")).replaceAll(""));
        for (String argument : jvmArguments.split("\n")) {
            char quote = argument.contains("\"") ? '\'' : '"';
            line.append(' ').append(quote).append(argument).append(quote);
        }
        Object retries = goal.get("rerunFailingTestsCount");
        if (retries != null && !retries.equals(0)) {
            line.append(" -Dtestsift.retries=true");
        }
        goal.set("argLine", line.toString());
        goal.set("reportsDirectory", reports);
        runEveryTest(goal);
        fork(goal, Integer.parseInt(System.getenv("TESTSIFT_FORKS")));
        // A JVM has one set of probes, so it runs one test at a time.
        goal.set("parallel", null);
    }

    private static void runEveryTest(Goal goal) {
        goal.set("testFailureIgnore", true);
        goal.set("skipAfterFailureCount", 0);
        goal.set("failIfNoTests", false);
        goal.set("failIfNoSpecifiedTests", false);
    }

    /** An agent needs a JVM of its own. With no number of forks, the project's is kept. */
    private static void fork(Goal goal, int forks) {
        if (forks > 0 || "0".equals(goal.get("forkCount"))) {
            goal.set("forkCount", Integer.toString(Math.max(forks, 1)));
        }
        if ("never".equals(goal.get("forkMode")) || "none".equals(goal.get("forkMode"))) {
            goal.set("forkMode", "once");
        }
    }
}
