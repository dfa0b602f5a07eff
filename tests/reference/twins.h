/* Two built-in functors, written again as a user would. */
#ifndef TESTS_REFERENCE_TWINS_H
#define TESTS_REFERENCE_TWINS_H

#include "tests/reference/functors.h"

/* The row of "axpy_sqnorm" or "heavy_quark_residual", with a call of the user's functor. */
functor_row twin_of(const char *name);

#endif
