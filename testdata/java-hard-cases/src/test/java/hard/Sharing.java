package hard;

import static org.junit.Assert.assertEquals;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class Sharing {
    private static final String JAVA = System.getProperty("java.home") + "/bin/java";
    private static final String CLASS_PATH = System.getProperty("java.class.path");

    @Test
    public void initialises() {
        Shared.rate();
    }

    @Test
    public void isRefused() {
        Shared.refuse();
    }

    @Test
    public void readsLater() {
        Shared.rate();
    }

    @Test
    public void startsAJvm() throws Exception {
        ProcessBuilder child = new ProcessBuilder(JAVA, "-cp", CLASS_PATH, "hard.Shared");
        child.environment().clear();
        assertEquals(-1, child.redirectErrorStream(true).start().getInputStream().read());
    }

    @Test
    public void startsAScript() throws Exception {
        ProcessBuilder child = new ProcessBuilder("/bin/sh", "-c", "\"$0\" -cp \"$1\" hard.Shared", JAVA, CLASS_PATH);
        child.environment().clear();
        assertEquals(0, child.start().waitFor());
    }
}
