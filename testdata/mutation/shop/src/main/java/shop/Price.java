package shop;

/** Prices in cents. */
public class Price {
    /** Ten items or more get a tenth off. */
    public static int total(int each, int count) {
        int total = each * count;
        if (count >= 10) {
            total -= total / 10;
        }
        return total;
    }
}
