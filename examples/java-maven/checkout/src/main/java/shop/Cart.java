package shop;

/** What a customer is about to buy. */
public final class Cart {
    private int cents;

    public void add(int unitPrice, int quantity) {
        cents += Discount.price(unitPrice, quantity);
    }

    public String total() {
        String currency = System.getProperty("shop.currency");
        return String.format("%d.%02d %s", cents / 100, cents % 100, currency);
    }
}
