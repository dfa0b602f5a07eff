#include "tests/engine/row_runs.h"

#include "tests/reference/numbers.h"

#include <math.h>

product *random_product(int longest) {
    enum { BANDED, FLAWED, EQUAL, RAGGED, KINDS };
    product *p = must_allocate(1, sizeof *p);
    random_source random = {5};
    int64_t kind = BANDED, usual = 0, reach[LONGEST] = {0};
    int32_t count = 0;
    for (int32_t row = 0; row < ROWS; p->offsets[++row] = count) {
        if (random_below(&random, 20) == 0) {
            kind = random_below(&random, KINDS);
            usual = random_below(&random, random_below(&random, 2) ? 10 : longest + 1);
            for (int k = 0; k < LONGEST; ++k)
                reach[k] = random_below(&random, 2 * MARGIN) - MARGIN;
        }
        const int64_t length = kind == RAGGED ? random_below(&random, usual + 1) : usual;
        for (int k = 0; k < length; ++k, ++count) {
            const bool strays = kind > FLAWED || (kind && random_below(&random, 8 * length) == 0);
            p->columns[count] = row + (int32_t)(strays ? random_below(&random, 9) : reach[k]);
            p->values[count] = creal(random_number(&random, SINTER_F64, 8));
        }
    }
    for (size_t i = 0; i < COUNT_OF(p->x); ++i)
        p->x[i] = i % 997 ? creal(random_number(&random, SINTER_F64, 8)) : (double)INFINITY;
    return p;
}
