/* A stiff reaction-diffusion problem: the Brusselator on a periodic grid,

     u' = 1 + u² v - 4.4 u + d Δu,   v' = 3.4 u - u² v + d Δv,

   with u and v side by side in each cell. The tests and the benchmark both use it. */
#ifndef TESTS_SUNDIALS_BRUSSELATOR_H
#define TESTS_SUNDIALS_BRUSSELATOR_H

#include <math.h>
#include <sundials/sundials_types.h>

#ifdef __CUDACC__
#define BRUSSELATOR_FUNCTION __host__ __device__ static inline
#else
#define BRUSSELATOR_FUNCTION __attribute__((unused)) static inline
#endif

typedef struct brusselator {
    int width, height;
    /* d over the square of the spacing. Diffusion's fastest mode decays at 8 times this rate. */
    double coupling;
} brusselator;

BRUSSELATOR_FUNCTION int brusselator_cells(brusselator grid) {
    return grid.width * grid.height;
}

BRUSSELATOR_FUNCTION void brusselator_neighbours(brusselator grid, int cell, int around[4]) {
    const int x = cell % grid.width, cells = brusselator_cells(grid);
    around[0] = x > 0 ? cell - 1 : cell + grid.width - 1;
    around[1] = x < grid.width - 1 ? cell + 1 : cell - x;
    around[2] = cell >= grid.width ? cell - grid.width : cell + cells - grid.width;
    around[3] = cell + grid.width < cells ? cell + grid.width : x;
}

/* One cell's two unknowns at time 0. */
BRUSSELATOR_FUNCTION void brusselator_start(brusselator grid, int cell, sunrealtype own[2]) {
    const int row = cell / grid.width;
    const double x = (double)(cell % grid.width) / grid.width, y = (double)row / grid.height;
    own[0] = (sunrealtype)(0.5 + 22 * y * pow(1 - y, 1.5));
    own[1] = (sunrealtype)(1 + 27 * x * pow(1 - x, 1.5));
}

BRUSSELATOR_FUNCTION void brusselator_rates(brusselator grid, int cell, const sunrealtype *state,
                                            sunrealtype own[2]) {
    int around[4];
    brusselator_neighbours(grid, cell, around);
    const double u = state[2 * cell], v = state[2 * cell + 1];
    double u_flow = 0, v_flow = 0;
    for (int n = 0; n < 4; ++n) {
        u_flow += state[2 * around[n]] - u;
        v_flow += state[2 * around[n] + 1] - v;
    }
    own[0] = (sunrealtype)(1 + u * u * v - 4.4 * u + grid.coupling * u_flow);
    own[1] = (sunrealtype)(3.4 * u - u * u * v + grid.coupling * v_flow);
}

#endif
