package hard;

import org.junit.BeforeClass;
import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class FourCrashes {
    /** On a busy machine, loading the subject could take all of a test's time. */
    @BeforeClass
    public static void load() throws ClassNotFoundException {
        Class.forName("hard.Subject");
    }

    @Test
    public void hangs() {
        Subject.spin();
    }

    @Test(timeout = 500)
    public void leavesALoopRunning() {
        Subject.spin();
    }

    @Test
    public void runsAfterwards() throws InterruptedException {
        Thread.sleep(50);
        Subject.sign(1);
    }
}
