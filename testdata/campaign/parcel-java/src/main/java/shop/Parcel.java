package shop;

/** The price of sending a parcel. */
public final class Parcel {
    private final int grams;

    public Parcel(int grams) {
        if (grams <= 0) {
            throw new IllegalArgumentException("a parcel weighs something");
        }
        this.grams = grams;
    }

    public int cents(boolean express) {
        int cents = grams > 2000 ? 900 : 400;
        if (express) {
            cents *= 2;
        }
        return cents;
    }

    public boolean fitsLetterbox(String shape) {
        return grams < 500 && "flat".equals(shape);
    }
}
