import static org.testng.Assert.assertEquals;

import org.testng.annotations.DataProvider;
import org.testng.annotations.Test;

public class AgeTest {
    @DataProvider
    public Object[][] children() {
        return new Object[][] {{4}, {17}};
    }

    @Test(dataProvider = "children")
    public void young(int years) {
        assertEquals(Age.group(years), "minor");
    }

    @Test
    public void old() {
        assertEquals(Age.group(40), "adult");
    }

    @Test(dependsOnMethods = "old")
    public void older() {
        assertEquals(Age.group(80), "adult");
    }
}
