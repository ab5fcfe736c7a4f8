#include "roman.h"

static int digit(char letter) {
    switch (letter) {
    case 'I':
        return 1;
    case 'V':
        return 5;
    case 'X':
        return 10;
    default:
        return 0;
    }
}

int roman_value(const char *numeral) {
    int total = 0;
    for (; *numeral; numeral++) {
        int value = digit(numeral[0]);
        if (value == 0) {
            return -1;
        }
        if (value < digit(numeral[1])) {
            value = 0; /* The fault: it should be -value. */
        }
        total += value;
    }
    return total;
}
