/* GMRES's two passes over its basis. */
#include "device/solvers/formulas/gmres.h"
#include "host/cpu/bsr/bsr.h"
#include "host/cpu/reduce/reduce.h"
#include "host/cpu/solvers/solvers.h"
#include "reductions/counts.h"

static int element_bytes_of(const arnoldi_plan *plan) {
    return ORDER_PACK_BYTES / plan->order.sites_per_lane;
}

void cpu_arnoldi_project(const cpu_team *team, const arnoldi_plan *plan) {
    enum { GROUP = BLOCK_PLAN_PAIRS / 2 };
    if (*plan->skip)
        return;
    const int parts = plan->state->parts, count = ARNOLDI_BASIS + plan->state->live;
    for (int first = 0; first < count; first += GROUP) {
        block_plan dots = {
            .io = {.result = (double *)(plan->state->numbers + 1) + first * 2 * parts,
                   .partials = plan->partials},
            .order = plan->order,
            .type = plan->type,
            .element_bytes = element_bytes_of(plan),
            .nx = (int)least_of(count - first, GROUP),
            .ny = 2,
            .parts = parts,
            .pitch = 2 * parts,
            .y = {plan->u, plan->w}};
        for (int i = 0; i < dots.nx; ++i)
            dots.x[i] = arnoldi_vector(plan, first + i);
        cpu_block_dot(team, &dots);
    }
    gmres_advance(plan->state);
}

/* So many elements of u and w stay in the first cache while the basis goes by. */
enum { PIECE = 512 };

// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
#define EXTEND_WORK(T, unused)                                                                    \
    SINTER_INLINE T T##_of(double factor, sinter_c128 value) {                                    \
        return T##_make((T##_real)(factor * value.re), (T##_real)(factor * value.im));            \
    }                                                                                             \
    SINTER_INLINE void T##_extend(const arnoldi_plan *plan, int64_t first, int64_t length) {      \
        const arnoldi_numbers *numbers = plan->numbers;                                           \
        const int64_t end = ARNOLDI_BASIS + numbers->basis_count;                                 \
        T *restrict u = (T *)plan->u + first, *restrict w = (T *)plan->w + first;                 \
        for (int64_t i = ARNOLDI_BASIS; i < end; ++i) {                                           \
            const T *restrict v = (const T *)arnoldi_vector(plan, i) + first;                     \
            const T c = T##_of(-1, arnoldi_dot(numbers, 1 + T##_is_complex, i, ARNOLDI_U));       \
            const T s = T##_of(-1, arnoldi_dot(numbers, 1 + T##_is_complex, i, ARNOLDI_W));       \
            for (int64_t e = 0; e < length; ++e) {                                                \
                u[e] = T##_mad(c, v[e], u[e]);                                                    \
                w[e] = T##_mad(s, v[e], w[e]);                                                    \
            }                                                                                     \
        }                                                                                         \
        T *restrict fresh = (T *)arnoldi_vector(plan, end) + first;                               \
        const T to_basis = T##_make((T##_real)numbers->to_basis, 0);                              \
        const T gain = T##_make((T##_real)numbers->gain, 0), along = T##_of(-1, numbers->along);  \
        for (int64_t e = 0; e < length; ++e) {                                                    \
            fresh[e] = T##_mul(to_basis, u[e]);                                                   \
            u[e] = T##_mul(gain, T##_mad(along, fresh[e], w[e]));                                 \
        }                                                                                         \
    }                                                                                             \
    SINTER_INLINE void T##_extend_share(const void *job, int64_t share, int64_t shares) {         \
        const int64_t length = ((const arnoldi_plan *)job)->order.sites;                          \
        const int64_t pieces = divide_up(length, PIECE), end = share_start(pieces, share + 1, shares); \
        for (int64_t piece = share_start(pieces, share, shares); piece < end; ++piece)            \
            T##_extend(job, piece * PIECE, least_of(length - piece * PIECE, PIECE));              \
    }                                                                                             \
    SPARSE_WORK(T##_extend_share)
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
SINTER_EACH_ELEMENT(EXTEND_WORK, ~)

#define EXTEND_ENTRY(T, unused) T##_extend_share_for,

void cpu_arnoldi_extend(const cpu_team *team, const arnoldi_plan *plan) {
    static team_work (*const work_for[])(const cpu_team *) = {SINTER_EACH_ELEMENT(EXTEND_ENTRY, ~)};
    if (plan->skip && *plan->skip)
        return;
    const double vectors = (double)plan->numbers->basis_count + 4;
    team_run(team, divide_up(plan->order.sites, PIECE),
             vectors * (double)plan->order.sites * element_bytes_of(plan),
             work_for[plan->type](team), plan);
}
