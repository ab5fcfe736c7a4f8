package hard;

import static org.junit.Assert.assertEquals;

import java.util.Arrays;
import org.junit.Test;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class FourCasesTest {
    @Parameterized.Parameter
    public int index;

    @Parameterized.Parameters
    public static Iterable<Object[]> indexes() {
        return Arrays.asList(new Object[][] {{0}, {3}});
    }

    @Test
    public void looksUp() {
        assertEquals(index + 1, Subject.lookUp(index));
    }
}
