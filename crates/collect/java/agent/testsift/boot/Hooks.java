package testsift.boot;

/** What patched test runners call. It lies on the boot class path, so that every class loader sees it. */
public final class Hooks {
    private static volatile Listener listener;

    private Hooks() {
    }

    /** Hears every hook. */
    public interface Listener {
        /** Takes a method's first two arguments, or its result and null; returns the result to use. */
        Object heard(String hook, Object self, Object first, Object second);
    }

    /** Sets the one listener. */
    public static void listen(Listener newListener) {
        listener = newListener;
    }

    /** A method's result comes first, because it is on the stack already. */
    public static Object call(Object first, Object second, Object self, String hook) {
        return listener.heard(hook, self, first, second);
    }
}
