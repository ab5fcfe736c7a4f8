package post;

/** Prices of parcels, in cents. Each kilogram over 20 should cost 90. */
public class Postage {
    public static int basePrice(int kilograms) {
        if (kilograms <= 2) {
            return 450;
        }
        return 700;
    }

    public static int heavySurcharge(int kilograms) {
        if (kilograms > 20) {
            return (kilograms - 20) * 9;
        }
        return 0;
    }

    public static int expressSurcharge(boolean express) {
        if (express) {
            return 500;
        }
        return 0;
    }

    public static int withTax(int cents) {
        return cents + cents / 5;
    }

    public static int price(int kilograms, boolean express) {
        int cents = basePrice(kilograms) + heavySurcharge(kilograms);
        return withTax(cents + expressSurcharge(express));
    }
}
