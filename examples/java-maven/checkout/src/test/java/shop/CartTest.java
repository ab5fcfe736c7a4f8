package shop;

import static org.junit.Assert.assertEquals;

import org.junit.Test;

public class CartTest {
    private final Cart cart = new Cart();

    @Test
    public void startsEmpty() {
        assertEquals("0.00 EUR", cart.total());
    }

    @Test
    public void addsUpItsLines() {
        cart.add(250, 2);
        cart.add(100, 10);
        assertEquals("14.00 EUR", cart.total());
    }

    @Test
    public void takesAFifthOffAWholesaleOrder() {
        cart.add(100, 100);
        assertEquals("80.00 EUR", cart.total());
    }
}
