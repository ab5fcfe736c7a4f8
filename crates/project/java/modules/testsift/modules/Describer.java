package testsift.modules;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Named;
import javax.inject.Singleton;
import org.apache.maven.artifact.DependencyResolutionRequiredException;
import org.apache.maven.execution.MojoExecutionEvent;
import org.apache.maven.execution.MojoExecutionListener;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.project.MavenProject;

/** A Maven extension that describes each module once it is compiled. */
@Named("testsift-modules")
@Singleton
public final class Describer implements MojoExecutionListener {
    private final Path modules = Paths.get(System.getenv("TESTSIFT_MODULES"));

    @Override
    public void beforeMojoExecution(MojoExecutionEvent event) throws MojoExecutionException {
        if (event.getExecution().getArtifactId().matches("maven-(surefire|failsafe)-plugin")) {
            describe(event.getProject());
        }
    }

    @Override
    public void afterMojoExecutionSuccess(MojoExecutionEvent event) throws MojoExecutionException {
        if ("testCompile".equals(event.getExecution().getGoal())) {
            describe(event.getProject());
        }
    }

    @Override
    public void afterExecutionFailure(MojoExecutionEvent event) {
        // Maven reports it.
    }

    private void describe(MavenProject project) throws MojoExecutionException {
        File folder = project.getBasedir();
        List<String> lines = new ArrayList<>();
        lines.add("folder\t" + folder);
        lines.add("classes\t" + project.getBuild().getOutputDirectory());
        lines.add("test-classes\t" + project.getBuild().getTestOutputDirectory());
        project.getCompileSourceRoots().forEach(root -> lines.add("sources\t" + root));
        project.getTestCompileSourceRoots().forEach(root -> lines.add("test-sources\t" + root));
        String name = project.getGroupId() + "." + project.getArtifactId();
        try {
            project.getTestClasspathElements().forEach(entry -> lines.add("classpath\t" + entry));
            // In a parallel build, another module's tests may be reading this folder.
            Path draft = Files.write(modules.resolve(name + ".draft"), lines);
            Files.move(draft, modules.resolve(name + ".module"), StandardCopyOption.ATOMIC_MOVE);
        } catch (DependencyResolutionRequiredException | IOException cause) {
            throw new MojoExecutionException("testsift cannot describe " + name, cause);
        }
    }
}
