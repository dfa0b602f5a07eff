/* Tensor contraction: NumPy's einsum for two operands. Results repeat from run to run on one
   device, but may differ between devices and between kernels. */
#ifndef SINTER_CONTRACT_H
#define SINTER_CONTRACT_H

#include <sinter/scalar.h>
#include <sinter/tensor.h>

/* c = alpha einsum(spec, a, b) + beta c, for a spec such as "ik,kj->ij", "...ik,...kj" or
   "ki*,kj->ij", where * conjugates. The tensors are any views of one type: F32, F64, C64, C128, or
   F16 or BF16, which are summed in F32. With 16-bit inputs c may also be F32, and with a C64 or
   C128 c one input may be F32 or F64 respectively. c overlaps neither input. With a host beta of 0,
   c is not read, and with a host alpha of 0, a and b are not. An error names the index. The context
   keeps the latest plans. Never waits, except that cuBLAS may when it first loads a kernel. */
SINTER_API sinter_status sinter_contract(sinter_context *ctx, const char *spec, sinter_scalar alpha,
                                         const sinter_tensor *a, const sinter_tensor *b,
                                         sinter_scalar beta, sinter_tensor *c);

/* The same call, prepared once for tensors of given types, shapes and strides. */
typedef struct sinter_contraction sinter_contraction;

typedef enum sinter_contraction_kernel {
    SINTER_KERNEL_ANY = 0,
    SINTER_KERNEL_SKINNY = 1,       /* streams one operand; for a tiny m, n or k */
    SINTER_KERNEL_TILED = 2,        /* gathers tiles straight from the strides */
    SINTER_KERNEL_BLAS = 3,         /* cuBLAS or OpenBLAS, on the tensors where they lie */
    SINTER_KERNEL_COPY_AND_BLAS = 4 /* the same, on permuted copies in the workspace */
} sinter_contraction_kernel;

typedef struct sinter_contraction_options {
    size_t size;             /* set by SINTER_CONTRACTION_OPTIONS_INIT */
    int64_t workspace_limit; /* in bytes; any limit works, and -1 means the size of a, b and c */
    /* The first two take any layout, up to 2^31 blocks of threads. One that cannot run is refused.
     */
    sinter_contraction_kernel kernel;
    int allows_tf32;                /* nonzero: cuBLAS may round F32 and C64 inputs to 11 bits */
    int conjugates_a, conjugates_b; /* nonzero: as a * in the spec */
} sinter_contraction_options;

#define SINTER_CONTRACTION_OPTIONS_INIT \
    { sizeof(sinter_contraction_options), -1, SINTER_KERNEL_ANY, 0, 0, 0 }

/* Makes a plan. `options` may be NULL for the defaults. The tensors' data is not used, and may be
   NULL. Never waits, except that cuBLAS may when a plan first loads it. */
SINTER_API sinter_status sinter_contraction_create(sinter_context *ctx,
                                                   const sinter_contraction_options *options,
                                                   const char *spec, const sinter_tensor *a,
                                                   const sinter_tensor *b, const sinter_tensor *c,
                                                   sinter_contraction **plan);

/* The same with any integers as labels, one for each axis of each tensor. */
SINTER_API sinter_status sinter_contraction_create_labelled(
    sinter_context *ctx, const sinter_contraction_options *options, const int *a_labels,
    const int *b_labels, const int *c_labels, const sinter_tensor *a, const sinter_tensor *b,
    const sinter_tensor *c, sinter_contraction **plan);

/* Graphs that have recorded the plan stay valid. Never waits. Accepts NULL. */
SINTER_API void sinter_contraction_destroy(sinter_contraction *plan);

/* As sinter_contract, with every choice already made. The tensors differ from the plan's only in
   their data. */
SINTER_API sinter_status sinter_contraction_run(sinter_context *ctx, const sinter_contraction *plan,
                                                sinter_scalar alpha, const sinter_tensor *a,
                                                const sinter_tensor *b, sinter_scalar beta,
                                                sinter_tensor *c);

/* Times each kernel that the plan's options allow, and keeps the fastest. Overwrites c with the
   product, and waits. A timed choice can differ between runs, and the results' last bits with it.
 */
SINTER_API sinter_status sinter_contraction_tune(sinter_context *ctx, sinter_contraction *plan,
                                                 const sinter_tensor *a, const sinter_tensor *b,
                                                 sinter_tensor *c);

typedef struct sinter_contraction_info {
    size_t size;                      /* set by SINTER_CONTRACTION_INFO_INIT */
    sinter_contraction_kernel kernel; /* SINTER_KERNEL_ANY if c is empty, so that none runs */
    /* For people. It also names the fallback for any call that `kernel` cannot take. It is valid
       until the plan is tuned or destroyed. */
    const char *description;
    int64_t workspace_bytes; /* enough for every run */
    int64_t batch, m, n, k;  /* as a product of matrices */
    double seconds;          /* for one run, if the plan was tuned, and else 0 */
} sinter_contraction_info;

#define SINTER_CONTRACTION_INFO_INIT \
    { sizeof(sinter_contraction_info), SINTER_KERNEL_ANY, NULL, 0, 0, 0, 0, 0, 0.0 }

SINTER_API sinter_status sinter_contraction_get_info(const sinter_contraction *plan,
                                                     sinter_contraction_info *info);

#endif
