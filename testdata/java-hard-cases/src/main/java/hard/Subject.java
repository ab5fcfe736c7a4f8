package hard;

public class Subject {
    private static final int[] TABLE = {1, 2, 3};

    public static int divide(int dividend, int divisor) {
        int doubled = dividend * 2;
        int quotient = doubled / divisor;
        return quotient / 2;
    }

    public static int lookUp(int index) {
        return TABLE[index];
    }

    public static String sign(int number) {
        StringBuilder text = new StringBuilder(number < 0
            ? "minus"
            : "plus");
        return text.toString();
    }

    public static void prepare() {
        System.setProperty("hard.prepared", "yes");
    }

    public static void spin() {
        long turns = 0;
        while (turns >= 0) {
            turns = (turns + 1) % 1000;
        }
    }

    public static void exit() {
        System.exit(3);
    }

    public static void halt() {
        Runtime.getRuntime().halt(4);
    }
}
