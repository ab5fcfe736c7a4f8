package shop;

import static org.junit.Assert.assertTrue;

import org.junit.Test;

public class StockTest {
    @Test
    public void anEmptyShelfIsLow() {
        assertTrue(Stock.isLow(0));
    }
}
