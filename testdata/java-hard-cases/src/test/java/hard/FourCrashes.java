package hard;

import org.junit.FixMethodOrder;
import org.junit.Test;
import org.junit.runners.MethodSorters;

@FixMethodOrder(MethodSorters.NAME_ASCENDING)
public class FourCrashes {
    @Test
    public void hangs() {
        Subject.spin();
    }

    @Test(timeout = 300)
    public void leavesALoopRunning() {
        Subject.spin();
    }

    @Test
    public void runsAfterwards() throws InterruptedException {
        Thread.sleep(50);
        Subject.sign(1);
    }
}
