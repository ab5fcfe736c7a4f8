package text;

import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class InitialsTest {
    @Test
    void keepsASingleName() {
        assertEquals("Euclid", Initials.shorten("Euclid"));
    }

    @Test
    void shortensGivenNames() {
        assertEquals("A. K. Lovelace", Initials.shorten("Ada King Lovelace"));
    }

    @Test
    void shortensBothHalvesOfADoubleName() {
        assertEquals("J.-L. Lagrange", Initials.shorten("Joseph-Louis Lagrange"));
    }
}
