package hard;

import static org.junit.Assert.assertEquals;
import static org.junit.Assume.assumeTrue;

import org.junit.BeforeClass;
import org.junit.Ignore;
import org.junit.Test;

public class FourTest {
    @BeforeClass
    public static void prepare() {
        Subject.prepare();
    }

    @Test
    public void passes() {
        assertEquals("plus", Subject.sign(1));
    }

    @Test
    public void fails() {
        assertEquals("plus", Subject.sign(-1));
    }

    @Test(expected = ArithmeticException.class)
    public void expectsAnException() {
        Subject.divide(1, 0);
    }

    @Test
    public void assumes() {
        assumeTrue(false);
    }

    @Ignore
    @Test
    public void isIgnored() {
    }
}
