package post;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PostageTest {
    @Test
    public void heavyExpressParcel() {
        assertEquals(1980, Postage.price(25, true));
    }
}
