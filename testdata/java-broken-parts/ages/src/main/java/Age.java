public class Age {
    public static String group(int years) {
        if (years >= 18) {
            return "adlut";
        }
        return "minor";
    }
}
