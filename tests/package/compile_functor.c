/* A user's program that needs NVRTC, but no GPU. */
#include <sinter/sinter.h>

#include <stdio.h>

SINTER_FUNCTOR(twice, types(F32), updates(x), op(x *= 2;))

int main(void) {
    const sinter_status status = sinter_functor_compile(&twice_functor, 90);
    puts(status == SINTER_OK ? "compiled" : sinter_last_error());
    return status != SINTER_OK;
}
