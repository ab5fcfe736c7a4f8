package testsift.maven;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.eventspy.AbstractEventSpy;
import org.apache.maven.execution.ExecutionEvent;
import org.apache.maven.execution.MavenExecutionRequest;
import org.apache.maven.plugin.AbstractMojoExecutionException;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.project.MavenProject;

/** Keeps the build going past a module that fails, and tells {@code breakage.rs} of each such module. */
@Named("testsift-failures")
@Singleton
public final class Failures extends AbstractEventSpy {
    private final Path folder = Paths.get(System.getenv("TESTSIFT_FAILURES"));
    private final Map<MavenProject, MojoExecution> failedGoals = new ConcurrentHashMap<>();

    @Override
    public void onEvent(Object heard) throws IOException {
        if (heard instanceof MavenExecutionRequest) {
            MavenExecutionRequest request = (MavenExecutionRequest) heard;
            if (!MavenExecutionRequest.REACTOR_FAIL_NEVER.equals(request.getReactorFailureBehavior())) {
                request.setReactorFailureBehavior(MavenExecutionRequest.REACTOR_FAIL_AT_END);
            }
        } else if (heard instanceof ExecutionEvent) {
            ExecutionEvent event = (ExecutionEvent) heard;
            if (event.getType() == ExecutionEvent.Type.MojoFailed) {
                failedGoals.put(event.getProject(), event.getMojoExecution());
            } else if (event.getType() == ExecutionEvent.Type.ProjectFailed) {
                failed(event.getProject(), event.getException());
            } else if (event.getType() == ExecutionEvent.Type.ProjectSkipped) {
                write(event.getProject(), "skipped", "", "");
            }
        }
    }

    private void failed(MavenProject project, Exception thrown) throws IOException {
        MojoExecution goal = failedGoals.get(project);
        String message = thrown.getMessage();
        if (thrown.getCause() instanceof AbstractMojoExecutionException) {
            String more = Objects.toString(((AbstractMojoExecutionException) thrown.getCause()).getLongMessage(), "");
            message = message.contains(more.trim()) ? message : message + "\n" + more.trim();
        }
        if (goal == null || goal.getGoal().matches("(?i).*compile.*")) {
            write(project, "build", "", message);
        } else {
            String step = goal.getMojoDescriptor().getFullGoalName();
            write(project, Surefire.runsTests(goal.getArtifactId()) ? "tests" : "check", step, message);
        }
    }

    private void write(MavenProject project, String kind, String step, String message) throws IOException {
        Path file = folder.resolve(project.getGroupId() + "." + project.getArtifactId() + ".failure");
        Files.write(file, Arrays.asList(kind, project.getArtifactId(), step, message));
    }
}
