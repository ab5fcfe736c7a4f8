package hard;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class BrokenSetUpTest {
    @BeforeAll
    static void prepare() {
        Subject.lookUp(9);
    }

    @Test
    void neverRuns() {
    }
}
