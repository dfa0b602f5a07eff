/* A functor with pre and post. Each particle is a site of three components: one pass applies a
   force, and finds the kinetic energy, the top speed and how many particles are too fast.

   cc -O2 functor_sites.c $(pkg-config --cflags --libs sinter) -o functor_sites */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

// clang-format off
SINTER_FUNCTOR(kick, types(F32, F64), sites(components), scalars(dt, limit),
    reads(force), updates(velocity), sums(energy), maxima(top_speed), sums(too_fast),
    state(double speed_squared),
    pre(site->speed_squared = 0;),
    op(velocity += dt * force;
       site->speed_squared += velocity * velocity;),
    post(const double speed = sqrt(site->speed_squared);
         add_value(energy, site->speed_squared / 2);
         keep_max(top_speed, speed);
         add_value(too_fast, speed > limit);))
// clang-format on

int main(void) {
    const int64_t shape[] = {3, 3};
    const float forces[3][3] = {{2, 4, 0}, {0, 0, 2}, {0, -2, 0}};
    const float velocities[3][3] = {{2, 2, 0}, {2, 3, 5}, {0, 0, 0}};

    sinter_context *ctx = NULL;
    sinter_tensor force, velocity;
    double result[3];
    const bool failed = /* SINTER_OK is 0 */
        sinter_context_create("auto", &ctx) ||
        sinter_tensor_alloc(ctx, SINTER_F32, 2, shape, &force) ||
        sinter_tensor_alloc(ctx, SINTER_F32, 2, shape, &velocity) ||
        sinter_upload(ctx, forces, &force) || sinter_upload(ctx, velocities, &velocity) ||
        kick(ctx, 3, sinter_real(0.5), sinter_real(6), &force, &velocity, result);
    if (failed)
        fprintf(stderr, "%s\n", sinter_last_error());
    else
        printf("%s: energy %g, top speed %g, %g over the limit\n", sinter_context_name(ctx),
               result[0], result[1], result[2]);
    sinter_context_destroy(ctx);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
