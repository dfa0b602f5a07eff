#include "perf/eigen_peer.h"

#define EIGEN_USE_THREADS
#include <unsupported/Eigen/CXX11/Tensor>

struct eigen_peer {
    Eigen::ThreadPool pool;
    Eigen::ThreadPoolDevice device;

    explicit eigen_peer(int threads) : pool(threads), device(&pool, threads) {}
};

eigen_peer *eigen_peer_open(int threads) {
    return new eigen_peer(threads);
}

void eigen_peer_close(eigen_peer *peer) {
    delete peer;
}

void eigen_peer_multiply(eigen_peer *peer, int64_t m, int64_t k, int64_t n, const float *a,
                         const float *b, float *c) {
    const Eigen::TensorMap<Eigen::Tensor<const float, 2>, Eigen::Aligned> left(a, m, k),
        right(b, k, n);
    Eigen::TensorMap<Eigen::Tensor<float, 2>, Eigen::Aligned> result(c, m, n);
    const Eigen::array<Eigen::IndexPair<Eigen::Index>, 1> summed = {
        Eigen::IndexPair<Eigen::Index>(1, 0)};
    result.device(peer->device) = left.contract(right, summed);
}
