package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class PriceTest {
    @Test
    public void oneItem() {
        assertEquals(Catalogue.PEN, Price.total(Catalogue.PEN, 1));
    }

    @Test
    public void twoItems() {
        assertEquals(400, Price.total(Catalogue.PEN, 2));
    }
}
