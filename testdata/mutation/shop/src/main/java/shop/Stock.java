package shop;

/** What is on the shelf. */
public class Stock {
    /** Whether it is time to order more. */
    public static boolean isLow(int count) {
        return count < 3;
    }
}
