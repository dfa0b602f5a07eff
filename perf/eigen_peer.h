/* Eigen's tensor contraction on its thread pool. */
#ifndef PERF_EIGEN_PEER_H
#define PERF_EIGEN_PEER_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct eigen_peer eigen_peer;

eigen_peer *eigen_peer_open(int threads);
void eigen_peer_close(eigen_peer *peer);

/* c = a b, for dense column-major matrices. */
void eigen_peer_multiply(eigen_peer *peer, int64_t m, int64_t k, int64_t n, const float *a,
                         const float *b, float *c);

#ifdef __cplusplus
}
#endif

#endif
