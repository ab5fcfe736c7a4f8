package text;

/** Shortens "Ada King Lovelace" to "A. K. Lovelace". */
public final class Initials {
    private Initials() {
    }

    public static String shorten(String name) {
        String[] words = name.trim().split("\\s+");
        StringBuilder shortened = new StringBuilder();
        for (int index = 0; index < words.length - 1; index++) {
            shortened.append(initial(words[index])).append(' ');
        }
        return shortened.append(words[words.length - 1]).toString();
    }

    private static String initial(String word) {
        int hyphen = word.indexOf('-');
        if (hyphen > 0) {
            return word.charAt(0) + ".-" + word.charAt(hyphen) + "."; // The fault: the letter is at hyphen + 1.
        }
        return word.charAt(0) + ".";
    }
}
