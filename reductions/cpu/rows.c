/* A thread takes one segment at a time through all the steps, while it is in the cache. A variable
   is used where it lies if it can be, and otherwise has a slot in the thread's scratch memory. A
   row of several segments is long: see row_plan.h. */
#include "reductions/cpu/rows.h"

#include "reductions/counts.h"
#include "reductions/cpu/convert.h"
#include "reductions/cpu/engine.h"
#include "reductions/cpu/gather.h"
#include "reductions/cpu/row_totals.h"

#include <string.h>

enum { CACHE_LINE = 64 };

/* The slots before the variables'. */
enum { SLOT_ZEROS, SLOT_SPARE, SLOT_TERMS, SLOT_VARIABLES = SLOT_TERMS + SINTER_MAX_STEP_TOTALS };

typedef struct shared_job {
    const row_plan *plan;
    sinter_simd simd;
    int known_totals; /* where threads share the segments of a row */
    element_value scalars[SINTER_MAX_SCALARS];
} shared_job;

/* One thread's working memory. */
typedef struct worker {
    const row_plan *plan;
    const sinter_signature *signature;
    const sinter_row_signature *rows;
    sinter_simd simd;
    sinter_cpu_loop loop;
    int real_bytes;
    int passes; /* over this segment so far */
    /* Outputs go straight to their vectors in the storing step, and the early ones in every step.
     */
    int storing_step;
    unsigned assigned_mask, early_mask;
    char *slots;
    int64_t slot_bytes;
    int formats[SINTER_MAX_VECTORS];
    char *places[SINTER_MAX_VECTORS];     /* of the segment's first element */
    const char *held[SINTER_MAX_VECTORS]; /* the place that an input's slot was last filled from */
    sinter_row_chunk chunk;
    double totals[SINTER_MAX_TOTALS]; /* as an array of the real type */
} worker;

/* An odd number of lines apart, slots meet in few of the cache's sets. Even without columns, one
   then holds an extreme. */
static int64_t slot_bytes_of(const row_plan *plan) {
    const int64_t own = value_bytes(format_of_type(plan->type));
    const int64_t widest = widest_value_bytes(&plan->functor->signature, plan->type);
    const int64_t columns = least_of(plan->args.columns, ROW_SEGMENT);
    return divide_up(columns, SINTER_TERMS_PADDING) * SINTER_TERMS_PADDING *
               (own > widest ? own : widest) +
           CACHE_LINE;
}

static int64_t share_bytes_of(const row_plan *plan) {
    return (SLOT_VARIABLES + plan->functor->rows.variables) * slot_bytes_of(plan);
}

/* Each share has slots of its own, so a thread gets no more than one. */
static int64_t most_shares(const row_plan *plan, int threads) {
    return least_of(threads, plan->args.rows * plan->args.segments);
}

int64_t cpu_rows_scratch_bytes(const row_plan *plan, int threads) {
    return most_shares(plan, threads) * share_bytes_of(plan);
}

static char *slot_of(const worker *self, int slot) {
    return self->slots + slot * self->slot_bytes;
}

static bool is_per_row(const worker *self, int v) {
    return self->rows->row_mask >> v & 1;
}

static int64_t values_in(const worker *self, int v) {
    return is_per_row(self, v) ? 1 : self->chunk.count;
}

static bool is_adjacent(const worker *self, int v) {
    return self->plan->args.column_strides[v] == 1 || values_in(self, v) == 1;
}

static bool is_usable_in_place(const worker *self, int v) {
    return self->places[v] && is_adjacent(self, v) && !format_is_narrow(self->formats[v]);
}

static void fill_slot(worker *self, int v, char *slot) {
    const int format = self->formats[v], bytes = format_bytes(format);
    const int64_t count = values_in(self, v);
    const char *dense = self->places[v];
    if (!dense) {
        for (int64_t i = 0; i < count; ++i)
            store_real(value_bytes(format), slot, i, self->plan->args.stand_ins[v]);
        return;
    }
    if (!is_adjacent(self, v)) {
        char *gathered = format_is_narrow(format) ? slot_of(self, SLOT_SPARE) : slot;
        copy_elements(gathered, bytes, dense, self->plan->args.column_strides[v] * bytes, bytes,
                      count);
        dense = gathered;
    }
    if (format_is_narrow(format))
        widen_values(self->simd, format, dense, (float *)slot, count);
}

/* A slot that holds the same weights for every row is filled once. */
static const void *values_of(worker *self, int v) {
    if (is_usable_in_place(self, v))
        return self->places[v];
    char *slot = slot_of(self, SLOT_VARIABLES + v);
    const bool stays = !(self->assigned_mask >> v & 1) && self->plan->args.segments == 1;
    if (!stays || self->held[v] != self->places[v])
        fill_slot(self, v, slot);
    self->held[v] = self->places[v];
    return slot;
}

static void store_values(worker *self, int v) {
    const int format = self->formats[v], bytes = format_bytes(format);
    const int64_t count = values_in(self, v);
    const char *dense = self->chunk.from[v];
    char *place = self->places[v];
    if (format_is_narrow(format)) {
        char *converted = is_adjacent(self, v) ? place : slot_of(self, SLOT_SPARE);
        narrow_values(self->simd, format, (const float *)dense, converted, count);
        dense = converted;
    }
    if (dense != place)
        copy_elements(place, self->plan->args.column_strides[v] * bytes, dense, bytes, bytes,
                      count);
}

static void open_segment(worker *self, int64_t row, int64_t segment, bool takes_elements) {
    const row_plan *plan = self->plan;
    sinter_row_chunk *chunk = &self->chunk;
    int64_t offsets[SINTER_MAX_VECTORS];
    self->passes = 0;
    chunk->row = row;
    chunk->first_column = segment * ROW_SEGMENT;
    chunk->count =
        takes_elements ? least_of(plan->args.columns - chunk->first_column, ROW_SEGMENT) : 0;
    layout_locate(&plan->layout.shape, plan->layout.strides, self->signature->vectors, row,
                  offsets);
    for (int v = 0; v < self->signature->vectors; ++v) {
        const int64_t offset = offsets[v] + chunk->first_column * plan->args.column_strides[v];
        char *data = plan->args.vectors[v];
        self->places[v] = data ? data + offset * format_bytes(self->formats[v]) : NULL;
    }
    for (int v = 0; v < self->rows->variables; ++v) {
        const bool is_read = self->signature->read_mask >> v & 1;
        chunk->from[v] = is_read ? values_of(self, v) : slot_of(self, SLOT_ZEROS);
        chunk->to[v] =
            self->early_mask >> v & 1 ? self->places[v] : slot_of(self, SLOT_VARIABLES + v);
    }
}

/* As row_loop.h has them. */
static bool ends_pass(const sinter_row_signature *rows, int s) {
    return rows->steps[s].kind != SINTER_STEP_0OP || s + 1 == rows->step_count ||
           rows->steps[s + 1].kind == SINTER_STEP_0ROW_OP;
}

static bool pass_has_ops(const sinter_row_signature *rows, int last) {
    const int s = step_finds_totals(rows->steps[last]) && last > 0 ? last - 1 : last;
    return rows->steps[s].kind == SINTER_STEP_0OP;
}

/* Memory would idle in every pass but the one that first touches a vector. So the first pass also
   fetches the outputs, and the second the next row's inputs. Long rows stream well enough. */
static void list_upcoming(worker *self, int pass) {
    const row_plan *plan = self->plan;
    sinter_row_chunk *chunk = &self->chunk;
    const unsigned inputs = self->signature->read_mask & ~self->rows->column_mask;
    const unsigned wanted = pass == 0 ? self->signature->write_mask & ~inputs
                            : pass == 1 && chunk->row + 1 < plan->args.rows ? inputs
                                                                            : 0;
    chunk->upcoming_count = 0;
    for (unsigned left = wanted & ~self->rows->row_mask; left; left &= left - 1) {
        const int v = __builtin_ctz(left), bytes = format_bytes(self->formats[v]);
        if (plan->args.segments == 1 && self->places[v] && plan->args.column_strides[v] == 1)
            chunk->upcoming[chunk->upcoming_count++] = (sinter_upcoming){
                self->places[v] + pass * plan->layout.strides[v][0] * bytes, bytes};
    }
}

static void run_pass(worker *self, int s) {
    const sinter_step step = self->rows->steps[s];
    sinter_row_chunk *chunk = &self->chunk;
    for (int v = 0; v < self->signature->vectors && s == self->storing_step; ++v)
        if (self->assigned_mask >> v & 1 && is_usable_in_place(self, v))
            chunk->to[v] = self->places[v];
    chunk->step = step.number;
    if (step.kind != SINTER_STEP_0ROW_OP)
        list_upcoming(self, self->passes++);
    self->loop(chunk);
    const unsigned stored = pass_has_ops(self->rows, s) ? self->assigned_mask
                            : step.kind == SINTER_STEP_0ROW_OP
                                ? self->rows->row_mask & ~self->signature->read_mask
                                : 0;
    for (unsigned left = stored; left; left &= left - 1)
        chunk->from[__builtin_ctz(left)] = chunk->to[__builtin_ctz(left)];
}

static double total_of(worker *self, sinter_step step, int t) {
    return segment_total(self->simd, (sinter_combine)step.kind, self->real_bytes,
                         self->chunk.terms[t], (int)self->chunk.count);
}

/* Runs the steps on a segment. In a long row it ends with the first whose totals are not known. */
static void run_segment(worker *self, int64_t row, int64_t segment, int known_totals) {
    const row_args *args = &self->plan->args;
    const bool is_long = args->segments > 1;
    const bool writes_elements = self->signature->write_mask & self->assigned_mask;
    const bool takes_elements = !is_long || known_totals < self->rows->totals || writes_elements;
    if (!takes_elements && segment > 0)
        return;
    open_segment(self, row, segment, takes_elements);
    if (known_totals > 0)
        memcpy(self->totals, (char *)args->totals + row * self->rows->totals * self->real_bytes,
               (size_t)known_totals * (size_t)self->real_bytes);
    for (int s = 0, first = 0; s < self->rows->step_count; first += self->rows->steps[s++].totals) {
        const sinter_step step = self->rows->steps[s];
        const bool is_known = step_finds_totals(step) && first < known_totals;
        if (!ends_pass(self->rows, s) || (is_known && !pass_has_ops(self->rows, s)))
            continue;
        run_pass(self, s);
        if (is_known)
            continue;
        for (int t = 0; t < step.totals; ++t)
            if (is_long)
                store_real(self->real_bytes, args->partials,
                           row_partial_index(args, row, t) + segment, total_of(self, step, t));
            else
                store_real(self->real_bytes, self->totals, first + t,
                           total_of(self, step, t) + ROW_NO_NEGATIVE_ZERO);
        if (step_finds_totals(step) && is_long)
            return;
    }
    for (int v = 0; v < self->signature->vectors; ++v)
        if (self->signature->write_mask >> v & 1 && self->places[v] &&
            (segment == 0 || !is_per_row(self, v)))
            store_values(self, v);
}

/* After a sweep of a long row. Returns how many totals are known then. */
static int merge_row(const row_plan *plan, int64_t row, int known_totals) {
    const sinter_row_signature *rows = &plan->functor->rows;
    const sinter_step step = step_that_finds(rows, known_totals);
    const int bytes = real_bytes_for(plan->type);
    for (int t = 0; t < step.totals; ++t) {
        const char *partials =
            (char *)plan->args.partials + row_partial_index(&plan->args, row, t) * bytes;
        store_real(bytes, plan->args.totals, row * rows->totals + known_totals + t,
                   merge_segments((sinter_combine)step.kind, bytes, partials, plan->args.segments) +
                       ROW_NO_NEGATIVE_ZERO);
    }
    return known_totals + step.totals;
}

/* The sooner an output is written, the more of the wait for its memory passes in arithmetic. It
   must lie on no input, and no sweep may repeat its steps. */
static bool may_store_early(const row_plan *plan, int format, int v) {
    const row_args *args = &plan->args;
    for (int other = 0; other < plan->functor->signature.vectors; ++other)
        if (other != v && args->vectors[other] == args->vectors[v])
            return false;
    return args->segments == 1 && args->vectors[v] && args->column_strides[v] == 1 &&
           !format_is_narrow(format);
}

static void start_worker(const shared_job *job, int64_t share, worker *self) {
    const row_plan *plan = job->plan;
    const sinter_functor *functor = plan->functor;
    const int last_op = last_op_before(&functor->rows, functor->rows.step_count);
    *self = (worker){
        .plan = plan,
        .signature = &functor->signature,
        .rows = &functor->rows,
        .simd = job->simd,
        .loop = functor->loops[element_type_for(plan->type)][job->simd],
        .real_bytes = real_bytes_for(plan->type),
        /* A later step may still read an input that an output lies on. */
        .storing_step =
            totals_before(&functor->rows, last_op) == functor->rows.totals ? last_op : -1,
        .assigned_mask = assigned_mask(&functor->signature, &functor->rows),
        .slots = (char *)plan->scratch + share * share_bytes_of(plan),
        .slot_bytes = slot_bytes_of(plan),
        .chunk = {.scalars = job->scalars, .columns = plan->args.columns, .totals = self->totals}};
    memset(slot_of(self, SLOT_ZEROS), 0, (size_t)self->slot_bytes);
    for (int t = 0; t < SINTER_MAX_STEP_TOTALS; ++t)
        self->chunk.terms[t] = slot_of(self, SLOT_TERMS + t);
    for (int v = 0; v < functor->signature.vectors; ++v) {
        self->formats[v] = format_of(&functor->signature, plan->type, v);
        self->held[v] = self->slots; /* which is no place of a vector's */
        if (self->assigned_mask >> v & 1 && may_store_early(plan, self->formats[v], v))
            self->early_mask |= 1U << v;
    }
}

static void take_rows(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    const row_args *args = &job->plan->args;
    worker self;
    start_worker(job, share, &self);
    const int64_t end = share_start(args->rows, share + 1, shares);
    for (int64_t row = share_start(args->rows, share, shares); row < end; ++row)
        for (int known = 0, sweep = 0;; known = merge_row(job->plan, row, known), ++sweep) {
            /* Every other sweep runs backward, and so starts with what is still in the cache. */
            for (int64_t i = 0; i < args->segments; ++i)
                run_segment(&self, row, sweep % 2 ? args->segments - 1 - i : i, known);
            if (args->segments == 1 || known == self.rows->totals)
                break;
        }
}

static void take_segments(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    const row_args *args = &job->plan->args;
    worker self;
    start_worker(job, share, &self);
    const int64_t pieces = args->rows * args->segments,
                  end = share_start(pieces, share + 1, shares);
    for (int64_t piece = share_start(pieces, share, shares); piece < end; ++piece)
        run_segment(&self, piece / args->segments, piece % args->segments, job->known_totals);
}

void cpu_rows(const cpu_team *team, const row_plan *plan) {
    enum { ENOUGH_ROWS = 4 }; /* for each thread, so that they end at about the same time */
    const row_args *args = &plan->args;
    const sinter_row_signature *rows = &plan->functor->rows;
    shared_job job = {.plan = plan, .simd = team->simd};
    evaluate_scalars(plan->scalars, plan->functor->signature.scalars, plan->type, job.scalars);
    /* A step takes about as long as streaming an element. */
    const double bytes = (double)args->rows * (double)(args->columns + SINTER_TERMS_PADDING) *
                         real_bytes_for(plan->type) * (rows->step_count + 1);
    const int64_t shares = most_shares(plan, team->threads);
    if (args->segments == 1 || args->rows >= ENOUGH_ROWS * team->threads) {
        team_run(team, shares, bytes, take_rows, &job);
        return;
    }
    for (;;) {
        team_run(team, shares, bytes, take_segments, &job);
        if (job.known_totals == rows->totals)
            return;
        const int known = job.known_totals;
        for (int64_t row = 0; row < args->rows; ++row)
            job.known_totals = merge_row(plan, row, known);
    }
}
