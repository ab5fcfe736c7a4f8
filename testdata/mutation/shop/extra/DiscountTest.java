package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class DiscountTest {
    @Test
    public void twentyItems() {
        assertEquals(1800, Price.total(100, 20));
    }
}
