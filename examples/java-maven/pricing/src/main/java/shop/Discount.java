package shop;

/** Prices in cents, with a tenth off from 10 items and a fifth off from 100. */
public final class Discount {
    private Discount() {
    }

    public static int price(int unitPrice, int quantity) {
        if (quantity < 0) {
            throw new IllegalArgumentException("negative quantity");
        }
        int full = unitPrice * quantity;
        if (quantity >= 100) {
            return full - full / 20; // The fault: a fifth is full / 5.
        }
        if (quantity >= 10) {
            return full - full / 10;
        }
        return full;
    }
}
