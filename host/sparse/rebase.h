/* One-based arrays become zero-based as they come in, so that nothing else needs to know of them.
 */
#ifndef HOST_SPARSE_REBASE_H
#define HOST_SPARSE_REBASE_H

#include "host/core/context.h"

#include <sinter/sparse.h>

/* If `arrays` is one-based, points its offsets and columns at zero-based copies in host memory, and
   checks those. *copies is then their memory, which the caller frees even after a failure. */
sinter_status csr_rebase(sinter_context *ctx, bool is_on_host, sinter_csr_arrays *arrays,
                         void **copies);

#endif
