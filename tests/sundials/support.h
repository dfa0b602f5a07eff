/* What the tests of the SUNDIALS binding share. */
#ifndef TESTS_SUNDIALS_SUPPORT_H
#define TESTS_SUNDIALS_SUPPORT_H

#include "tests/reference/numbers.h"
#include "tests/support/backends.h"

#include <sinter/sundials.h>

#include <math.h>
#include <nvector/nvector_serial.h>

#define SUCCEEDS(call)                                                            \
    do {                                                                          \
        const int flag_ = (call);                                                 \
        REQUIRE(flag_ == 0, "%s gave %d: %s", #call, flag_, sinter_last_error()); \
    } while (0)

/* A constructor gives NULL, with a message that holds `words`. */
#define MAKES_NOTHING(call, words)                                                               \
    assert_refusal((call) ? SINTER_OK : SINTER_INVALID_ARGUMENT, SINTER_INVALID_ARGUMENT, words, \
                   #call)

#define IS_SINGLE (SINTER_SUNREAL == SINTER_F32)

#if SUNDIALS_VERSION_MAJOR >= 7
#define BAD_INPUT SUN_ERR_ARG_INCOMPATIBLE
#else
#define BAD_INPUT SUNLS_ILL_INPUT
#endif

/* The process's one SUNContext. */
SUNContext sundials(void);

/* A Sinter vector, or a serial one if `ctx` is NULL. `values` may be NULL. */
N_Vector new_vector(sinter_context *ctx, sunindextype length, const sunrealtype *values);

/* These take both kinds of vector, and this rank's part. The caller frees what is read. */
sunindextype part_length(N_Vector v);
sunrealtype *read_vector(N_Vector v);
void write_vector(N_Vector v, const sunrealtype *values);

/* Destroys each of a list of vectors. */
#define DESTROY(...) destroy_vectors((N_Vector[]){__VA_ARGS__, NULL})
void destroy_vectors(N_Vector *until_null);

/* Within a relative tolerance, or both the same infinity, or both NaN. */
bool is_close(double got, double wanted, double tolerance);

/* Element by element, relative to the largest that is wanted. */
void require_near(N_Vector got, N_Vector wanted, double tolerance);

#endif
