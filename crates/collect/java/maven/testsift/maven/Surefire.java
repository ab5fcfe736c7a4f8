package testsift.maven;

import java.util.Objects;
import java.util.regex.Pattern;

/** The changes to Surefire's parameters that coverage per test needs. */
final class Surefire {
    private static final Pattern JACOCO_AGENT = Pattern.compile(
        "\"-javaagent:[^\"]*jacoco\\.?agent[^\"]*\"|-javaagent:\\S*jacoco\\.?agent\\S*");

    private Surefire() {
    }

    static boolean runsTests(String plugin) {
        return plugin.matches("maven-(surefire|failsafe)-plugin");
    }

    static void addAgent(Goal goal, String jvmArguments) {
        StringBuilder line = new StringBuilder(Objects.toString(goal.get("argLine"), ""));
        for (String argument : jvmArguments.split("\n")) {
            char quote = argument.contains("\"") ? '\'' : '"';
            line.append(' ').append(quote).append(argument).append(quote);
        }
        Object retries = goal.get("rerunFailingTestsCount");
        if (retries != null && !retries.equals(0)) {
            line.append(" -Dtestsift.retries=true");
        }
        goal.set("argLine", line.toString());
        fork(goal, Integer.parseInt(System.getenv("TESTSIFT_FORKS")));
    }

    static void prepareForMeasuring(Goal goal) {
        goal.set("argLine", JACOCO_AGENT.matcher(Objects.toString(goal.get("argLine"), "")).replaceAll(""));
        // A JVM has one set of probes, so it runs one test at a time.
        goal.set("parallel", null);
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
