#include "host/cli/number_text.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>

number_text format_number(double value) {
    number_text number;
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(number.text, sizeof number.text, "%.*g", digits, value);
        if (strtod(number.text, NULL) == value)
            break;
    }
    return number;
}
