/* Checks the vectors and the scalars of a call of any functor, and broadcasts its inputs. */
#ifndef HOST_REDUCE_OPERANDS_H
#define HOST_REDUCE_OPERANDS_H

#include "host/reduce/fused.h"

/* A view without a tensor is one that the call leaves out. */
typedef struct functor_operands {
    int type; /* the call's: see reductions/formats.h */
    int lead; /* the vector whose shape the call has */
    view given[SINTER_MAX_VECTORS];
    /* Each in the call's shape, or if it has a value for each row, in that of the rows. */
    view repeated[SINTER_MAX_VECTORS];
    sinter_tensor tensors[SINTER_MAX_VECTORS]; /* for those that differ from what was given */
} functor_operands;

sinter_status operands_check(const sinter_context *ctx, const fused_call *call,
                             functor_operands *operands, scalar_program *scalars);

#endif
