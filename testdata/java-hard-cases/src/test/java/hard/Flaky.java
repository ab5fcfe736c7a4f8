package hard;

import static org.junit.Assert.assertFalse;
import static org.junit.Assert.fail;

import java.io.File;
import java.io.IOException;
import org.junit.Test;

public class Flaky {
    @Test
    public void failsOnce() throws IOException {
        assertFalse(new File("ran-before").createNewFile());
    }

    @Test
    public void alwaysFails() {
        fail(Subject.sign(1));
    }
}
