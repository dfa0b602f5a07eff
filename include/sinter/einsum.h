/* NumPy's einsum for any number of operands, as a series of contractions of two. */
#ifndef SINTER_EINSUM_H
#define SINTER_EINSUM_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

#define SINTER_EINSUM_MAX_INPUTS 32

/* output = alpha einsum(spec, inputs...) + beta output, for a spec such as "ij,jk,kl->il" or "ii".
   The rules and the mixes of types are those of sinter_contract. Intermediates of 16-bit inputs are
   F32, so the output is rounded once. The context keeps the latest plans. On a GPU, a call that is
   often repeated with the same addresses and scalars becomes one graph launch. Never waits, except
   that cuBLAS may when it first loads a kernel. */
SINTER_API sinter_status sinter_einsum(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                                       int count, const sinter_tensor *const *inputs,
                                       sinter_scalar beta, sinter_tensor *output);

/* The same call, prepared once for tensors of given types, shapes and strides. */
typedef struct sinter_einsum_plan sinter_einsum_plan;

typedef struct sinter_einsum_options {
    size_t size;             /* set by SINTER_EINSUM_OPTIONS_INIT */
    int64_t workspace_limit; /* in bytes, for all intermediates at once; -1 means 8 GiB */
    int allows_tf32;         /* nonzero: cuBLAS may round F32 and C64 operands to 11 bits */
    /* NULL, or count - 1 pairs of operands, as 2 (count - 1) numbers. The inputs are 0 to
       count - 1, and the result of pair p is count + p. */
    const int *order;
} sinter_einsum_options;

#define SINTER_EINSUM_OPTIONS_INIT \
    { sizeof(sinter_einsum_options), -1, 0, NULL }

/* Makes a plan. `options` may be NULL for the defaults. The tensors' data is not used, and may be
   NULL. If the intermediates do not fit the limit, the refusal says what they need. Never waits,
   except that cuBLAS may when a plan first loads it. */
SINTER_API sinter_status sinter_einsum_create(
    sinter_context *ctx, const sinter_einsum_options *options, const char *spec, int count,
    const sinter_tensor *const *inputs, const sinter_tensor *output, sinter_einsum_plan **plan);

/* Graphs that have recorded the plan stay valid. Never waits. Accepts NULL. */
SINTER_API void sinter_einsum_destroy(sinter_einsum_plan *plan);

/* As sinter_einsum. The tensors differ from the plan's only in their data. */
SINTER_API sinter_status sinter_einsum_run(sinter_context *ctx, const sinter_einsum_plan *plan,
                                           sinter_scalar alpha, const sinter_tensor *const *inputs,
                                           sinter_scalar beta, sinter_tensor *output);

typedef struct sinter_einsum_info {
    size_t size;             /* set by SINTER_EINSUM_INFO_INIT */
    int pairs;               /* one fewer than the inputs */
    const int *order;        /* as in the options, and valid until the plan is destroyed */
    double operations;       /* multiply-adds of elements; no run does more */
    int64_t workspace_bytes; /* the intermediates, and what each contraction uses beside them */
} sinter_einsum_info;

#define SINTER_EINSUM_INFO_INIT \
    { sizeof(sinter_einsum_info), 0, NULL, 0.0, 0 }

SINTER_API sinter_status sinter_einsum_get_info(const sinter_einsum_plan *plan,
                                                sinter_einsum_info *info);

#endif
