package hard;

import junit.framework.TestCase;

public class ThreeTest extends TestCase {
    public void testPasses() {
        assertEquals(1, Subject.lookUp(0));
    }

    public void testThrows() {
        Subject.divide(1, 0);
    }
}
