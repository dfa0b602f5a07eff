/* What a partitioned matrix has beside its interior (see split.h), and its product. */
#ifndef HOST_SPARSE_HALO_H
#define HOST_SPARSE_HALO_H

#include "host/ranks/group.h"
#include "host/sparse/csr.h"

typedef struct index_list {
    int64_t count, *indices; /* the latter are in the context's memory */
} index_list;

typedef struct csr_halo {
    int64_t serial;
    sinter_csr *border;
    void *x, *y, *terms; /* the border's own vectors */
    int64_t received;    /* x begins with this many elements of other ranks */
    index_list kept;     /* and goes on with these of the caller's x */
    index_list rows;     /* where y belongs in the caller's y */
    index_list sent;     /* of the caller's x, for one neighbour after another */
    /* Where the messages lie. On the CPU the inbox is x itself. On a GPU both are in one piece of
       pinned or shareable memory, which `release_boxes` frees. */
    char *outbox, *inbox;
    void (*release_boxes)(sinter_context *ctx, void *outbox);
    int receive_count, send_count;
    sinter_message *messages; /* the receives, then the sends */
    void *scales;             /* of the rank's rows, in the context's memory: see survey.h */
    survey_findings findings;
} csr_halo;

/* csr_multiply and csr_subtract. The vectors have been checked. After a failure they still exchange
 * their messages, so that no neighbour is left waiting. */
sinter_status halo_multiply(const sinter_csr *a, const sinter_tensor *x, const sinter_tensor *y);
sinter_status halo_subtract(const sinter_csr *a, const csr_subtract_plan *residual);

/* Takes a half-made one too. */
void halo_free(sinter_context *ctx, csr_halo *halo);

#endif
