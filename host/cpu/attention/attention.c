/* A task is a group of queries of one batch, and takes the keys a tile at a time. SIMD lanes stand
   for queries, so both products are the contraction's panel products, and the softmax never has to
   look across lanes. */
#include "host/cpu/attention/attention.h"

#include "host/cpu/contract/simd.h"
#include "reductions/counts.h"
#include "reductions/cpu/convert.h"
#include "reductions/cpu/gather.h"
#include "reductions/cpu/levels.h"

#include <sinter/functor/exp.h>

#include <string.h>

enum {
    QUERIES = 128,                 /* a multiple of every level's panel */
    KEYS = 22 * CPU_PANEL_COLUMNS, /* their scores for one panel stay in the L1 cache */
    MOST_LANES = 64,
    CACHE_LINE = 64,
    ROWS_AHEAD = 8,
    MOST_COLUMNS = SINTER_MAX_HEAD_DEPTH,
};
_Static_assert(KEYS <= MOST_COLUMNS, "read_row takes a tile's row of the mask");

typedef struct shared_job {
    const attention_plan *plan;
    sinter_simd simd;
} shared_job;

/* One panel's queries. Its arrays in scratch memory have a number for each lane in each row. */
typedef struct panel {
    int first, count;
    float *queries, *sums; /* [depth] and [value depth] */
    float *tops, *totals;
} panel;

/* One thread's working memory. */
typedef struct worker {
    const attention_plan *plan;
    sinter_simd simd;
    const simd_loops *loops;
    int lanes;
    attention_batch batch;
    int first_key, key_count;      /* of the tile */
    float *keys, *values, *scores; /* [key][depth], [value depth][key] and [key][lane] */
    float *queries, *sums;         /* of all panels */
    float tops[QUERIES], totals[QUERIES], biases[KEYS];
} worker;

static int64_t padded(int64_t count, int64_t multiple) {
    return divide_up(count, multiple) * multiple;
}

static int64_t sum_rows_of(const attention_plan *plan) {
    return padded(plan->value_depth, CPU_PANEL_COLUMNS);
}

static int64_t share_floats_of(const attention_plan *plan) {
    return KEYS * MOST_LANES + QUERIES * (plan->depth + sum_rows_of(plan)) +
           padded(KEYS * (plan->depth + plan->value_depth), MOST_LANES);
}

static int64_t tasks_of(const attention_plan *plan) {
    return plan->batches * divide_up(plan->queries, QUERIES);
}

int64_t cpu_attention_scratch_bytes(const attention_plan *plan, int threads) {
    return least_of(threads, tasks_of(plan)) * share_floats_of(plan) * (int64_t)sizeof(float);
}

/* Rows are short and far apart, which the processor's own prefetching does not follow. */
static void prefetch_row(const worker *self, int operand, int row, int count) {
    const attention_matrix *matrix = &self->batch.of[operand];
    for (int column = 0; column < count; column += CACHE_LINE / (int)sizeof(float))
        __builtin_prefetch(matrix->data + row * matrix->row_step + column * matrix->column_step);
}

/* Part of a row as floats: where it lies if that can be, or else in `spare`. */
static const float *read_row(const worker *self, int operand, int row, int first, int count,
                             float *spare) {
    const attention_matrix *matrix = &self->batch.of[operand];
    const int bytes = format_bytes(matrix->dtype);
    if (count == 0)
        return spare;
    const char *from = matrix->data + row * matrix->row_step + first * matrix->column_step;
    if (matrix->dtype == SINTER_F32 && matrix->column_step == bytes)
        return (const float *)from;
    if (matrix->dtype == SINTER_F32) {
        copy_elements((char *)spare, bytes, from, matrix->column_step, bytes, count);
    } else {
        uint16_t narrow[MOST_COLUMNS];
        copy_elements((char *)narrow, bytes, from, matrix->column_step, bytes, count);
        widen_values(self->simd, matrix->dtype, narrow, spare, count);
    }
    return spare;
}

static void write_result(const worker *self, int query, const float *result) {
    const attention_matrix *y = &self->batch.of[ATTENTION_Y];
    const int bytes = format_bytes(y->dtype), count = self->plan->value_depth;
    uint16_t narrow[MOST_COLUMNS];
    if (y->dtype != SINTER_F32)
        narrow_values(self->simd, y->dtype, result, narrow, count);
    copy_elements(y->data + query * y->row_step, y->column_step,
                  y->dtype == SINTER_F32 ? (const void *)result : narrow, bytes, bytes, count);
}

/* Copies `count` rows from `first` on. Element (r, c) goes to to[r row_pitch + c column_pitch]. */
static void pack_rows(const worker *self, int operand, int first, int count, int depth, float *to,
                      int row_pitch, int column_pitch) {
    float spare[MOST_COLUMNS];
    for (int r = 0; r < count; ++r) {
        if (r + ROWS_AHEAD < count)
            prefetch_row(self, operand, first + r + ROWS_AHEAD, depth);
        copy_elements((char *)(to + r * row_pitch), column_pitch * (int64_t)sizeof *to,
                      (const char *)read_row(self, operand, first + r, 0, depth, spare), sizeof *to,
                      sizeof *to, depth);
    }
}

/* Each of the rows of `to` gets the sum over `depth` steps of a's rows, weighed by a row of b. */
static void multiply(const worker *self, panel_product product, const float *b, int b_pitch,
                     int rows, float *to) {
    for (int first = 0; first < rows; first += CPU_PANEL_COLUMNS) {
        for (int j = 0; j < CPU_PANEL_COLUMNS; ++j) {
            product.b[j] = (const char *)(b + least_of(first + j, rows - 1) * b_pitch);
            product.to[j] = (char *)(to + (first + j) * self->lanes);
        }
        self->loops->multiply(&product);
    }
}

static void read_biases(const worker *self, int query, float *biases) {
    const float *mask =
        read_row(self, ATTENTION_MASK, query, self->first_key, self->key_count, biases);
    for (int n = 0; n < self->key_count; ++n)
        biases[n] = bias_of(self->batch.of[ATTENTION_MASK].dtype, mask[n]);
}

/* What the tile's own biases leave: a mask with a row for each query, and the causal one. */
static void add_own_biases(const worker *self, const panel *own) {
    const attention_plan *plan = self->plan;
    const bool has_rows = plan->of[ATTENTION_MASK].row_step != 0;
    for (int lane = 0; lane < own->count && (has_rows || plan->is_causal); ++lane) {
        float biases[KEYS];
        if (has_rows)
            read_biases(self, own->first + lane, biases);
        for (int n = 0; n < self->key_count && has_rows; ++n)
            self->scores[n * self->lanes + lane] += biases[n];
        const int seen = keys_in_sight(plan, own->first + lane);
        for (int n = seen > self->first_key ? seen - self->first_key : 0; n < self->key_count; ++n)
            self->scores[n * self->lanes + lane] = -INFINITY;
    }
}

/* Turns the scores into weights, and fades the earlier sums to match. */
SINTER_INLINE void weigh_lanes(const worker *self, const panel *own, int lanes) {
    float *restrict scores = self->scores, *restrict sums = own->sums;
    float tops[MOST_LANES], shifts[MOST_LANES], fades[MOST_LANES], totals[MOST_LANES];
    for (int m = 0; m < lanes; ++m)
        tops[m] = own->tops[m], totals[m] = 0;
    for (int n = 0; n < self->key_count; ++n)
        for (int m = 0; m < lanes; ++m) {
            const float score = scores[n * lanes + m] + self->biases[n];
            tops[m] = score > tops[m] ? score : tops[m];
        }
    for (int m = 0; m < lanes; ++m) {
        shifts[m] = shift_for(tops[m]);
        fades[m] = sinter_f32_exp(own->tops[m] - shifts[m]);
    }
    for (int n = 0; n < self->key_count; ++n) {
        const float bias = self->biases[n];
        for (int m = 0; m < lanes; ++m)
            totals[m] += scores[n * lanes + m] =
                sinter_f32_exp(scores[n * lanes + m] + bias - shifts[m]);
    }
    for (int m = 0; m < lanes; ++m)
        own->tops[m] = tops[m], own->totals[m] = own->totals[m] * fades[m] + totals[m];
    for (int e = 0, end = self->first_key > 0 ? self->plan->value_depth : 0; e < end; ++e)
        for (int m = 0; m < lanes; ++m)
            sums[e * lanes + m] *= fades[m];
}

SINTER_INLINE void weigh(const worker *self, const panel *own) {
    if (self->lanes == MOST_LANES) /* the loops then have no remainders */
        weigh_lanes(self, own, MOST_LANES);
    else
        weigh_lanes(self, own, self->lanes);
}

AT_EACH_SIMD_LEVEL(weigh, (const worker *self, const panel *own), (self, own))

static void open_panel(const worker *self, const panel *own) {
    const attention_plan *plan = self->plan;
    if (own->count < self->lanes)
        memset(own->queries, 0, (size_t)(plan->depth * self->lanes) * sizeof(float));
    pack_rows(self, ATTENTION_Q, own->first, own->count, plan->depth, own->queries, 1, self->lanes);
    memset(own->sums, 0, (size_t)(sum_rows_of(plan) * self->lanes) * sizeof(float));
    for (int lane = 0; lane < self->lanes; ++lane)
        own->tops[lane] = -INFINITY, own->totals[lane] = 0;
}

static void take_tile(const worker *self, const panel *own) {
    const attention_plan *plan = self->plan;
    if (keys_in_sight(plan, own->first + own->count - 1) <= self->first_key)
        return;
    multiply(self, (panel_product){plan->depth, (const char *)own->queries, .alpha = plan->scale},
             self->keys, plan->depth, self->key_count, self->scores);
    add_own_biases(self, own);
    weigh_at[self->simd](self, own);
    multiply(self,
             (panel_product){self->key_count, (const char *)self->scores, .alpha = 1, .beta = 1},
             self->values, KEYS, plan->value_depth, own->sums);
}

static void close_panel(const worker *self, const panel *own) {
    float result[MOST_COLUMNS];
    for (int lane = 0; lane < own->count; ++lane) {
        if (lane + ROWS_AHEAD < own->count)
            prefetch_row(self, ATTENTION_Y, own->first + lane + ROWS_AHEAD,
                         self->plan->value_depth);
        const float share = share_for(own->totals[lane]);
        for (int e = 0; e < self->plan->value_depth; ++e)
            result[e] = own->sums[e * self->lanes + lane] * share;
        write_result(self, own->first + lane, result);
    }
}

static void each_panel(worker *self, int first_query, void (*use)(const worker *, const panel *)) {
    const attention_plan *plan = self->plan;
    const int count = (int)least_of(QUERIES, plan->queries - first_query);
    for (int m = 0; m < count; m += self->lanes)
        use(self, &(panel){first_query + m, (int)least_of(self->lanes, count - m),
                           self->queries + m * plan->depth, self->sums + m * sum_rows_of(plan),
                           self->tops + m, self->totals + m});
}

static void run_task(worker *self, int first_query) {
    const attention_plan *plan = self->plan;
    const attention_matrix *mask = &plan->of[ATTENTION_MASK];
    const int keys = keys_in_sight(plan, first_query + QUERIES - 1);
    each_panel(self, first_query, open_panel);
    for (int first = 0; first < keys; first += KEYS) {
        const int count = (int)least_of(KEYS, keys - first);
        self->first_key = first;
        self->key_count = count;
        pack_rows(self, ATTENTION_K, first, count, plan->depth, self->keys, plan->depth, 1);
        pack_rows(self, ATTENTION_V, first, count, plan->value_depth, self->values, 1, KEYS);
        if (mask->data && mask->row_step == 0)
            read_biases(self, 0, self->biases);
        each_panel(self, first_query, take_tile);
    }
    each_panel(self, first_query, close_panel);
}

static void attention_share(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    const attention_plan *plan = job->plan;
    worker self = {plan, job->simd, .loops = simd_loops_for(false, job->simd)};
    self.lanes = self.loops->panel_rows;
    self.scores = (float *)plan->scratch + share * share_floats_of(plan);
    self.queries = self.scores + KEYS * MOST_LANES;
    self.sums = self.queries + QUERIES * plan->depth;
    self.keys = self.sums + QUERIES * sum_rows_of(plan);
    self.values = self.keys + KEYS * plan->depth;
    /* Tasks are dealt in turn, because later queries may see more keys. */
    for (int64_t task = share; task < tasks_of(plan); task += shares) {
        self.batch = attention_locate(plan, task % plan->batches);
        run_task(&self, (int)(task / plan->batches) * QUERIES);
    }
}

void cpu_attention(const cpu_team *team, const attention_plan *plan) {
    /* As the bytes that take as long to stream: one for eight products. */
    const double bytes = (double)plan->batches * (double)padded(plan->queries, MOST_LANES) *
                         (plan->keys + 1) * (plan->depth + plan->value_depth) / 8;
    team_run(team, least_of(team->threads, tasks_of(plan)), bytes, attention_share,
             &(shared_job){plan, team->simd});
}
