/* All of libsinter's API. */
#ifndef SINTER_SINTER_H
#define SINTER_SINTER_H

#include <sinter/attention.h>
#include <sinter/block.h>
#include <sinter/context.h>
#include <sinter/contract.h>
#include <sinter/defaults.h>
#include <sinter/einsum.h>
#include <sinter/functor.h>
#include <sinter/graph.h>
#include <sinter/listener.h>
#include <sinter/matrix_market.h>
#include <sinter/norms.h>
#include <sinter/precond.h>
#include <sinter/qgemm.h>
#include <sinter/quantize.h>
#include <sinter/ranks.h>
#include <sinter/reduce.h>
#include <sinter/reducers.h>
#include <sinter/scalar.h>
#include <sinter/slice.h>
#include <sinter/solver.h>
#include <sinter/sparse.h>
#include <sinter/status.h>
#include <sinter/tensor.h>
#include <sinter/update.h>

#endif
