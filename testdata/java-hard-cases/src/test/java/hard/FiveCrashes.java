package hard;

import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@TestMethodOrder(MethodOrderer.MethodName.class)
class FiveCrashes {
    @Test
    void exits() {
        Subject.exit();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void halts(boolean really) {
        if (really) {
            Subject.halt();
        }
    }

    @Test
    void runsAfterwards() {
        Subject.lookUp(0);
    }
}
