/* The facts about a square matrix's values that a solver goes by. */
#ifndef HOST_SPARSE_SURVEY_H
#define HOST_SPARSE_SURVEY_H

#include "host/sparse/csr.h"

/* Rows and columns count from 0 over all ranks, and are -1 where there is none. */
typedef struct csr_facts {
    double least_scale, largest_scale; /* of the rows that are not empty; 1 if all are */
    bool is_finite;
    bool has_mixed_signs, has_weak_entry; /* on the diagonal: see survey_weak_share */
    int64_t zero_diagonal_row;
    int64_t own_zero_diagonal_row; /* the first among this rank's rows, counted within them */
    int64_t asymmetric_row, asymmetric_column; /* an entry that its mirror image differs from */
    bool is_sorted;                            /* the columns rise in every row */
    uint64_t fingerprint;                      /* of the values */
} csr_facts;

/* Writes the largest modulus of each row to `scales`. Unless it `compares`, it may leave the
   asymmetric entry unfound. Waits, and is collective. `findings` is scratch on the device. */
sinter_status csr_find_facts(sinter_csr *matrix, bool compares, const sinter_tensor *scales,
                             survey_findings *findings, csr_facts *facts);

/* Neither waits. The latter is for a matrix that csr_find_facts has seen. */
sinter_status csr_copy_diagonal(const sinter_csr *matrix, const sinter_tensor *diagonal);
sinter_status csr_copy_scales(const sinter_csr *matrix, const sinter_tensor *scales,
                              survey_findings *scratch);

#endif
