package hard;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiveCrashes {
    @ParameterizedTest
    @ValueSource(strings = {"return", "exit", "halt", "return"})
    void ends(String how) {
        if (how.equals("exit")) {
            Subject.exit();
        } else if (how.equals("halt")) {
            Subject.halt();
        }
    }
}
