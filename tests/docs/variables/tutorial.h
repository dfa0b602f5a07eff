#include <stdio.h>

void check(sinter_status status);
extern sinter_context *ctx;
extern sinter_tensor x, y;
extern sinter_solver *solver;
extern double dot, values[4];
