#include <assert.h>
#include <stdlib.h>

#include "roman.h"

int main(int count, char **arguments) {
    assert(count == 3);
    assert(roman_value(arguments[1]) == atoi(arguments[2]));
    return 0;
}
