package hard;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class FiveHangs {
    @Test
    void sleeps() throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> leave("hook")));
        try {
            Subject.sign(1);
            leave("asleep");
            Thread.sleep(600_000);
        } finally {
            leave("finally");
        }
    }

    @AfterEach
    void tearDown() {
        leave("after-each");
    }

    @AfterAll
    static void tearDownClass() {
        leave("after-all");
    }

    private static void leave(String mark) {
        try {
            new File(mark).createNewFile();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
