/* The update of a front by a panel of pivots, where nearly all the work of a large factorization
   is. The threads share out tiles of columns. */
#include "host/cpu/bsr/bsr.h"
#include "host/factor/front.h"
#include "reductions/counts.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef double tile_row[FRONT_TILE];

typedef struct tile_product {
    double *c;
    const double *l;
    tile_row *u;
    int64_t pitch, rows;
    int depth;
} tile_product;

// NOLINTBEGIN(readability-duplicate-include)
#define NAME(name) baseline_##name
#define TARGET
#define LANES 1
#define COLUMNS 4
#define LESS_PRODUCT(a, b, c) ((baseline_vector){fma(-(a)[0], (b)[0], (c)[0])})
#include "host/factor/panel_product.h"

#ifdef __x86_64__
#define NAME(name) avx2_##name
#define TARGET SINTER_TARGET_AVX2
#define LANES 4
#define COLUMNS 4
#define LESS_PRODUCT _mm256_fnmadd_pd
#include "host/factor/panel_product.h"

#define NAME(name) avx512_##name
#define TARGET SINTER_TARGET_AVX512
#define LANES 8
#define COLUMNS 8
#define LESS_PRODUCT _mm512_fnmadd_pd
#include "host/factor/panel_product.h"

static void (*const products[SINTER_SIMD_LEVELS])(tile_product) = {baseline_product, avx2_product,
                                                                   avx512_product};
#else
static void (*const products[SINTER_SIMD_LEVELS])(tile_product) = {baseline_product};
#endif
// NOLINTEND(readability-duplicate-include)

typedef struct panel {
    const front *front;
    int depth;
    int64_t tiles;
    void (*product)(tile_product);
} panel;

/* Between the panel's rows of a plane and their copy. Returns whether any is not zero. */
SINTER_INLINE bool move_tile(const panel *job, double *corner, tile_row *copy, bool is_back) {
    bool is_filled = false;
    for (int j = 0; j < FRONT_TILE; ++j)
        for (int k = 0; k < job->depth; ++k) {
            double *place = corner + j * job->front->pitch + k;
            *(is_back ? place : &copy[k][j]) = is_back ? copy[k][j] : *place;
            is_filled |= copy[k][j] != 0;
        }
    return is_filled;
}

SINTER_INLINE void subtract_row(double *restrict y, const double *restrict x, double factor) {
    SINTER_NO_UNROLL
    for (int j = 0; j < FRONT_TILE; ++j)
        y[j] = fma(-factor, x[j], y[j]);
}

/* The panel's rows become those of D U. */
SINTER_INLINE void solve_tile(const panel *job, tile_row *re, tile_row *im) {
    const front *self = job->front;
    const int32_t first = self->pivots - job->depth;
    for (int k = 0; k < job->depth; ++k)
        for (int i = k + 1; i < job->depth; ++i) {
            const wide l = front_load(self, first + i, first + k);
            subtract_row(re[i], re[k], l.re);
            if (!self->im)
                continue;
            subtract_row(re[i], im[k], -l.im);
            subtract_row(im[i], re[k], l.im);
            subtract_row(im[i], im[k], l.re);
        }
}

SINTER_INLINE void update_tile(const panel *job, int64_t column) {
    const front *self = job->front;
    const int64_t pitch = self->pitch, rows = self->size - self->pivots,
                  c = column * pitch + self->pivots,
                  l = (self->pivots - job->depth) * pitch + self->pivots, u = c - job->depth;
    tile_row re[FRONT_MAX_PANEL], im[FRONT_MAX_PANEL];
    const bool has_re = move_tile(job, self->re + u, re, false),
               has_im = self->im && move_tile(job, self->im + u, im, false);
    if (!has_re && !has_im)
        return;
    solve_tile(job, re, im);
    move_tile(job, self->re + u, re, true);
    job->product((tile_product){self->re + c, self->re + l, re, pitch, rows, job->depth});
    if (!self->im)
        return;
    move_tile(job, self->im + u, im, true);
    job->product((tile_product){self->im + c, self->im + l, re, pitch, rows, job->depth});
    job->product((tile_product){self->im + c, self->re + l, im, pitch, rows, job->depth});
    for (int k = 0; k < job->depth; ++k)
        for (int j = 0; j < FRONT_TILE; ++j)
            im[k][j] = -im[k][j];
    job->product((tile_product){self->re + c, self->im + l, im, pitch, rows, job->depth});
}

SINTER_INLINE void update_share(const void *argument, int64_t share, int64_t shares) {
    const panel *job = argument;
    const int64_t end = share_start(job->tiles, share + 1, shares);
    for (int64_t tile = share_start(job->tiles, share, shares); tile < end; ++tile)
        update_tile(job, job->front->pivots + tile * FRONT_TILE);
}
SPARSE_WORK(update_share)

void front_apply_panel(const front *self, int depth, const cpu_team *team) {
    const double rest = self->size - self->pivots;
    const panel job = {self, depth, divide_up(self->size - self->pivots, FRONT_TILE),
                       products[team->simd]};
    if (depth > 0) /* a byte from memory takes about as long as eight multiply-adds */
        team_run(team, job.tiles, rest * rest * depth / 8, update_share_for(team), &job);
}
