package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DiscountTest {
    @ParameterizedTest
    @CsvSource({"1, 100", "9, 900", "10, 900"})
    void pricesByQuantity(int quantity, int expected) {
        assertEquals(expected, Discount.price(100, quantity));
    }

    @Test
    void refusesANegativeQuantity() {
        assertThrows(IllegalArgumentException.class, () -> Discount.price(100, -1));
    }
}
