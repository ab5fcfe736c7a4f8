package hard;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.stream.Stream;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FiveTest {
    @Test
    void seesItsArgLine() {
        assertEquals("two words", System.getProperty("hard.word"));
    }

    @Test
    void throwsInALambda() {
        Stream.of(0).forEach(divisor -> Subject.divide(1, divisor));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3, 1})
    void looksUp(int index) {
        assertEquals(index + 1, Subject.lookUp(index));
    }

    @TestFactory
    Stream<DynamicTest> makesTests() {
        return Stream.of(dynamicTest("one", () -> Subject.sign(1)));
    }

    @Disabled
    @Test
    void isDisabled() {
    }

    @Nested
    class Inner {
        @Test
        void passes() {
            assertEquals(2, Subject.divide(4, 2));
        }
    }
}
