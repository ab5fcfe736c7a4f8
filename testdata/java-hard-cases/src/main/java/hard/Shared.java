package hard;

public class Shared {
    static class Table {
        static final int[] RATES = Loader.load();
    }

    static class Loader {
        static int[] load() {
            return new int[] {7};
        }
    }

    static class Refusal extends RuntimeException {
        @Override
        public String getMessage() {
            return "refused";
        }
    }

    public static int rate() {
        return Table.RATES[0];
    }

    public static void refuse() {
        throw new Refusal();
    }

    public static void main(String[] arguments) {
        System.exit(arguments.length);
        System.out.println("never");
    }
}
