/* Turns a file's entries into CSR arrays. */
#ifndef HOST_IO_ASSEMBLE_H
#define HOST_IO_ASSEMBLE_H

#include "host/io/entries.h"

#include <sinter/sparse.h>

/* Mirrors a stored triangle, sorts the rows and sums repeated entries. The arrays come from malloc.
   On failure `arrays` is unchanged. */
sinter_status mtx_assemble(const mtx_source *source, const mtx_header *header,
                           const mtx_entries *entries, sinter_csr_arrays *arrays);

/* An upper bound on the memory that reading and assembling such a file takes. */
double mtx_peak_bytes(const mtx_header *header);

#endif
