/* Your own fused updates and reductions, from plain C. At file scope,

     SINTER_FUNCTOR(relax, types(F32, F64), scalars(w), reads(target), updates(x), sums(moved),
                    op(const real step = w * (target - x);
                       x += step;
                       add_product(moved, step, step);))

   defines, both static, the descriptor `relax_functor` and the call

     sinter_status relax(sinter_context *ctx, sinter_scalar w, const sinter_tensor *target,
                         sinter_tensor *x, double result[1]);

   It runs on the engine of sinter/reduce.h, waits and fails as those calls do, and gives the same
   bits on the CPU and on a GPU. Its first call on a GPU waits while NVRTC compiles it or the kernel
   cache is read, and may fail with SINTER_COMPILE_ERROR or SINTER_NO_COMPILER.

   Up to 24 clauses, in any order:
     types(F16, BF16, F32, F64, C64, C128)   the types that a call may have; all if left out
     sites(n)                    the call takes a site length n; else each element is a site
     index(i)                    `op` sees the element's row-major position as the int64_t i
     scalars(...)                up to 8, as constants of type `element`
     reads, updates, writes      up to 12 vectors, in the order of their arguments; only these
                                 accesses reach memory. Inputs broadcast as in NumPy. `(I8) q` has a
                                 type of its own. Any type narrower than 32 bits is a float in
                                 statements, and is rounded and saturated when it is stored.
     sums, minima, maxima        up to 8 results, in order; complex_sums take two each
     hidden_sums(...)            sums that only `finish` sees; they count toward the 8
     state(type name, ...)       a site's own variables or arrays, reached as site->name and 0 at
                                 first; a type is element, real, double, int or sum
     pre, op, post(statements)   run before a site, on each of its elements in order, and after it
     finish(statements)          runs once on the totals, which are doubles under the results'
                                 names. It also sees `sites`, their count.

   A row functor works along the last axis, and never waits for a result. It has no sites, state or
   results, takes the real types by default, and runs its steps in the order that they are written:

     SINTER_FUNCTOR(softmax, reads(x), writes(y),
                    row_max(top, x), op(y = real_exp(x - top);), row_sum(all, y), op(y /= all;))

     op, row_op(statements)      steps that run on each element, and once for each row
     row_sum, row_min, row_max(name, value, ...)   a step that finds up to 4 totals for later ones
     column_reads(...)           inputs that rows share, such as weights
     row_reads, row_writes(...)  vectors with a value for each row
     keeps, row_keeps(...)       variables of each element, and of each row, that outlast a step
   Its statements also see `row`, `column` and `columns`.

   Statements may use macros and math.h, but no other function, variable, enum or typedef of the
   program. Real elements take C's operators. These work for every type:
     element, real, is_complex   the type it computes in, that of its parts, and whether they differ
     make(re, im), re(u), im(u), neg(u), conjugate(u), modulus(u)
     add(u, v), sub(u, v), mul(u, v), divide(u, v), mad(a, u, v) = a u + v
     real_exp(a), real_log(a), real_tanh(a), real_erf(a), real_rsqrt(a)   within 2 ulp
     add_value(sum, a), add_product(sum, a, b), add_dot(sum, u, v), add_cdot(complex_sum, u, v)
     keep_min(minimum, a), keep_max(maximum, a)
     clear(&site->s), total(site->s), add_sum(sum, site->s)   for a sum in the state */
#ifndef SINTER_FUNCTOR_H
#define SINTER_FUNCTOR_H

#include <sinter/functor/portable.h>
#include <sinter/scalar.h>
#include <sinter/tensor.h>

SINTER_STRICT_BEGIN
#ifdef SINTER_DEVICE_CODE
#include <sinter/functor/descriptor.h>
#else
#include <sinter/functor/loop.h>
#include <sinter/functor/text.h>
#endif
SINTER_STRICT_END

/* What a functor's own call expands to. `scalars` and `vectors` hold as many as its clauses name.
   `site` is 1 for a functor without sites. */
SINTER_API sinter_status sinter_functor_run(sinter_context *ctx, const sinter_functor *functor,
                                            int64_t site, const sinter_scalar *scalars,
                                            const sinter_tensor *const *vectors, double *result);

/* Compiles and loads the functor's kernels for `dtype` now, so that no later call on this context
   waits for that. May wait for the GPU. Only checks its arguments on the CPU. */
SINTER_API sinter_status sinter_functor_prepare(sinter_context *ctx, const sinter_functor *functor,
                                                sinter_dtype dtype);

/* Checks that the functor compiles, in all its types, for GPUs of a compute capability (80 for an
   A100, 90 for an H100), and leaves the kernels in the cache. It needs NVRTC and a Sinter built
   with CUDA, but no GPU or driver. SINTER_COMPILE_ERROR, with the compiler's log as the message, or
   SINTER_NO_COMPILER. */
SINTER_API sinter_status sinter_functor_compile(const sinter_functor *functor, int capability);

// clang-format off
#define SINTER_FUNCTOR(f, ...)                                                                   \
    SINTER_STRICT_BEGIN                                                                          \
    SINTER_FUNCTOR_HOOKS(f, __VA_ARGS__)                                                         \
    SINTER_FUNCTOR_LOOPS(f, __VA_ARGS__)                                                         \
    SINTER_STRICT_END                                                                            \
    __extension__ static const sinter_functor f##_functor = SINTER_DESCRIPTOR(                   \
        f, (sinter_probe_arithmetic, SINTER_FUNCTOR_TEXT(__VA_ARGS__), NULL), __VA_ARGS__);      \
    SINTER_UNUSED static sinter_status f(SINTER_PARAMETERS(f, __VA_ARGS__)) {                    \
        SINTER_GATHER_ARGUMENTS(f, __VA_ARGS__)                                                  \
        return sinter_functor_run(ctx_, &f##_functor, site_, scalars_, vectors_,                 \
                                  SINTER_RESULT_ARGUMENT(__VA_ARGS__));                          \
    }
// clang-format on

#endif
