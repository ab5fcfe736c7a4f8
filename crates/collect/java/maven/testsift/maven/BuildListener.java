package testsift.maven;

import java.nio.file.Path;
import java.nio.file.Paths;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;

/** A Maven extension that puts the agent into Surefire's JVMs. */
@Named("testsift")
@Singleton
public final class BuildListener implements MojoExecutionListener {
    private final Path modules = Paths.get(System.getenv("TESTSIFT_MODULES"));
    private final String jvmArguments = System.getenv("TESTSIFT_JVM_ARGUMENTS");

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        if (jvmArguments == null) {
            return;
        }
        Goal goal = new Goal(event.getMojo());
        if ("org.jacoco".equals(event.getExecution().getGroupId())) {
            // A class can be instrumented only once.
            goal.set("skip", true);
        } else if (event.getExecution().getArtifactId().matches("maven-(surefire|failsafe)-plugin")) {
            Surefire.adapt(goal, jvmArguments, modules.resolveSibling("surefire-reports").toFile());
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
        // Nothing is left to do.
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // Maven reports it.
    }
}
