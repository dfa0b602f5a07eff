/* Threads share out the outputs' parts. SIMD lanes are neighbouring outputs where those are
   neighbours in memory or have few elements each. Otherwise they are the order's lanes, or, where
   the order is free, whatever the compiler makes of a long run. rows.c takes the
   commonest reducers of contiguous rows instead. */
#include "host/cpu/reducers/reducers.h"

#include "device/reducers/formulas/absorb.h"
#include "device/reducers/formulas/answer.h"
#include "host/cpu/reducers/loops.h"
#include "host/cpu/reducers/rows.h"
#include "reductions/cpu/gather.h"

#include <fenv.h>

enum {
    WINDOW_BYTES = BANK_SIZE * ORDER_PACK_BYTES,
    TREE_BANKS = 9,     /* one for each level of a tree over ORDER_LANES, and one being filled */
    LEAST_COLUMNS = 16, /* with fewer, calling a loop costs more than running it */
    SHORT_ROW = 64,     /* likewise, in elements */
};
_Static_assert(1 << (TREE_BANKS - 1) == ORDER_LANES, "the banks hold a tree");
_Static_assert((int)WINDOW_BYTES <= (int)REDUCER_MAX_RUN, "a window is one run");

typedef struct worker worker;

/* The pieces of work form a table, which `take_piece` gives its meaning. */
typedef struct shared_job {
    const reducer_plan *plan;
    reducer_loops loops, plain_loops; /* the latter only for a real product */
    void (*take_piece)(worker *self, int64_t major, int minor);
    int64_t majors;
    int minors;
} shared_job;

/* One thread's working memory. */
struct worker {
    const reducer_plan *plan;
    const reducer_loops *loops;
    reducer_fold fold;
    int width;
    partial_bank banks[TREE_BANKS];
    uint64_t gathered[WINDOW_BYTES / sizeof(uint64_t)];
};

static int64_t offset_in(const joint_layout *layout, int view, int64_t index) {
    int64_t offset;
    layout_locate(&layout->shape, &layout->strides[view], 1, index, &offset);
    return offset;
}

static const char *step_to(const worker *self, const void *origin, const joint_layout *layout,
                           int64_t index) {
    return (const char *)origin + offset_in(layout, 0, index) * self->width;
}

/* `count` elements side by side: where they are if they lie so, or else a copy. */
static const void *window(worker *self, const char *origin, const joint_layout *layout,
                          int64_t first, int count) {
    int64_t offset;
    if (layout_locate(&layout->shape, layout->strides, 1, first, &offset) >= count &&
        layout->strides[0][0] == 1)
        return origin + offset * self->width;
    cpu_copy_view(VIEW_TO_DENSE, layout, 0, (void *)origin, self->width, first, count,
                  self->gathered);
    return self->gathered;
}

static void deliver(const reducer_plan *plan, int64_t output, reducer_partial total) {
    if (plan->args.share) {
        *plan->args.share = total;
        return;
    }
    const reducer_answer answer = reducer_finish(&plan->args.method, total);
    for (int w = 0; w < REDUCER_WORDS; ++w) {
        const reducer_target *target = &plan->args.targets[w];
        if (target->data)
            store_bits(target->bytes, (char *)target->data + offset_in(&plan->kept, 1 + w, output),
                       answer.word[w]);
    }
}

static sinter_pair *slots_of(const reducer_args *args, int64_t output, int part) {
    return args->partials +
           (output * args->order.parts + part) * FOLD_SLOTS(args->method.variant.fold);
}

static size_t partial_bytes(reducer_fold fold) {
    return (size_t)FOLD_WORDS(fold) * sizeof(uint64_t);
}

static void end_part(const worker *self, int64_t output, int part, reducer_partial total) {
    const reducer_args *args = &self->plan->args;
    if (args->order.parts == 1)
        deliver(self->plan, output, total);
    else
        memcpy(slots_of(args, output, part), total.word, partial_bytes(args->method.variant.fold));
}

static void clear(reducer_fold fold, partial_bank *bank, int count) {
    const reducer_partial identity = reducer_identity(fold);
    for (int w = 0; w < FOLD_WORDS(fold); ++w)
        for (int i = 0; i < count; ++i)
            bank->word[w][i] = identity.word[w];
}

static reducer_partial tree(const reducer_loops *loops, reducer_fold fold, partial_bank *bank,
                            int first, int lanes) {
    for (int half = lanes / 2; half > 0; half /= 2)
        loops->merge(bank, first, bank, first + half, half);
    return bank_get(fold, bank, first);
}

/* Where the order is free, a part is one stretch of the row. */
static void take_stretch(worker *self, int64_t output, int part) {
    const reducer_plan *plan = self->plan;
    const reducer_order *order = &plan->args.order;
    const char *origin = step_to(self, plan->args.x, &plan->kept, output);
    const int64_t end = share_start(order->length, part + 1, order->parts);
    const int run = WINDOW_BYTES / self->width;
    reducer_partial total = reducer_identity(self->fold);
    for (int64_t first = share_start(order->length, part, order->parts); first < end;
         first += run) {
        const int count = (int)least_of(run, end - first);
        self->loops->take_run(&plan->args.method, &total,
                              window(self, origin, &plan->reduced, first, count), count, first);
    }
    end_part(self, output, part, total);
}

/* Takes as many of a row's parts as fill a bank, because their tiles are neighbours in memory. */
static void take_neighbouring_parts(worker *self, int64_t output, int bundle) {
    const reducer_plan *plan = self->plan;
    const reducer_order *order = &plan->args.order;
    const char *origin = step_to(self, plan->args.x, &plan->kept, output);
    const int pack = ORDER_PACK_BYTES / self->width, tile = order->lanes * pack;
    const int first_part = bundle * (BANK_SIZE / order->lanes);
    const int parts = (int)least_of(BANK_SIZE / order->lanes, order->parts - first_part);
    partial_bank *bank = self->banks;
    clear(self->fold, bank, parts * order->lanes);
    for (int64_t first = first_part * tile; first < order->length; first += order->parts * tile) {
        const int count = (int)least_of(parts * tile, order->length - first), whole = count / pack;
        const char *elements = window(self, origin, &plan->reduced, first, count);
        self->loops->take_pack_each(&plan->args.method, bank, elements, whole);
        if (count % pack != 0) {
            reducer_partial last = bank_get(self->fold, bank, whole);
            self->loops->take_run(&plan->args.method, &last, elements + whole * ORDER_PACK_BYTES,
                                  count % pack, first + whole * pack);
            bank_put(self->fold, bank, whole, last);
        }
    }
    for (int p = 0; p < parts; ++p)
        end_part(self, output, first_part + p,
                 tree(self->loops, self->fold, bank, p * order->lanes, order->lanes));
}

static int reversed_bits(int value, int bound) {
    int reversed = 0;
    for (int bit = 1; bit < bound; bit *= 2)
        reversed = 2 * reversed + ((value & bit) != 0);
    return reversed;
}

/* Takes one part of a bankful of outputs, lane after lane. In bit-reversed order, the lanes that
   the tree merges follow each other, so a short stack of banks holds it. */
static void take_columns(worker *self, int64_t bankful, int part) {
    const reducer_plan *plan = self->plan;
    const reducer_order *order = &plan->args.order;
    const int64_t first_output = bankful * BANK_SIZE;
    const int count = (int)least_of(BANK_SIZE, order->outputs - first_output);
    const int pack = ORDER_PACK_BYTES / self->width;
    const int lanes = FOLD_IS_ORDERED(self->fold) ? order->lanes : 1;
    partial_bank *top = self->banks;
    for (int turn = 0; turn < lanes; ++turn, ++top) {
        clear(self->fold, top, count);
        for (int64_t first = (part * lanes + reversed_bits(turn, lanes)) * pack;
             first < order->length; first += order->parts * lanes * pack)
            for (int64_t index = first; index < least_of(first + pack, order->length); ++index) {
                const char *row = step_to(self, plan->args.x, &plan->reduced, index);
                self->loops->take_one_each(&plan->args.method, top,
                                           window(self, row, &plan->kept, first_output, count),
                                           count, index);
            }
        for (int pairs = turn; pairs & 1; pairs /= 2, --top)
            self->loops->merge(top - 1, 0, top, 0, count);
    }
    for (int i = 0; i < count; ++i)
        end_part(self, first_output + i, part, bank_get(self->fold, self->banks, i));
}

/* A plain product is faster, and has the same digits until it leaves a double's range, which the
   processor's flags tell. Returns the first piece that did, or `end`. */
static int64_t take_plain_products(const shared_job *job, worker *self, int64_t piece,
                                   int64_t end) {
    const int out_of_range = FE_OVERFLOW | FE_UNDERFLOW;
    fexcept_t callers_flags;
    fegetexceptflag(&callers_flags, out_of_range);
    const bool were_raised = fetestexcept(out_of_range);
    if (were_raised)
        feclearexcept(out_of_range);
    self->loops = &job->plain_loops;
    self->fold = FOLD_PLAIN_PRODUCT;
    for (; piece < end; ++piece) {
        job->take_piece(self, piece / job->minors, (int)(piece % job->minors));
        if (fetestexcept(out_of_range))
            break;
    }
    if (were_raised || piece < end)
        fesetexceptflag(&callers_flags, out_of_range);
    return piece;
}

static void run_share(const void *argument, int64_t share, int64_t shares) {
    const shared_job *job = argument;
    const reducer_variant variant = job->plan->args.method.variant;
    const int64_t pieces = job->majors * job->minors, end = share_start(pieces, share + 1, shares);
    int64_t piece = share_start(pieces, share, shares);
    worker self;
    self.plan = job->plan;
    self.width = variant.width;
    if (variant.fold == FOLD_REAL_PRODUCT)
        piece = take_plain_products(job, &self, piece, end);
    self.loops = &job->loops;
    self.fold = variant.fold;
    for (; piece < end; ++piece)
        job->take_piece(&self, piece / job->minors, (int)(piece % job->minors));
}

static reducer_partial collect_parts(const reducer_args *args, const reducer_loops *loops,
                                     int64_t output) {
    const reducer_fold fold = args->method.variant.fold;
    const int lanes = args->order.part_lanes;
    partial_bank bank;
    bank_put(fold, &bank, 0, reducer_identity(fold)); /* analysers cannot tell that lanes > 0 */
    for (int lane = 0; lane < lanes; ++lane) {
        reducer_partial total = reducer_identity(fold), next = total;
        for (int part = lane; part < args->order.parts; part += lanes) {
            memcpy(next.word, slots_of(args, output, part), partial_bytes(fold));
            total = reducer_merge(fold, total, next);
        }
        bank_put(fold, &bank, lane, total);
    }
    return tree(loops, fold, &bank, 0, lanes);
}

void cpu_reducer(const cpu_team *team, const reducer_plan *plan) {
    const reducer_args *args = &plan->args;
    const reducer_order *order = &args->order;
    const reducer_variant variant = args->method.variant;
    if ((args->skip && *args->skip) || try_reducing_rows(team, plan))
        return;
    shared_job shared = {plan, reducer_loops_for(variant, team->simd), .take_piece = take_stretch,
                         .majors = order->outputs, .minors = order->parts};
    if (variant.fold == FOLD_REAL_PRODUCT)
        shared.plain_loops = reducer_loops_for(
            (reducer_variant){FOLD_PLAIN_PRODUCT, variant.width, true}, team->simd);
    if (order->outputs >= LEAST_COLUMNS && (plan->by_columns || order->length < SHORT_ROW)) {
        shared.take_piece = take_columns;
        shared.majors = divide_up(order->outputs, BANK_SIZE);
    } else if (FOLD_IS_ORDERED(variant.fold)) {
        shared.take_piece = take_neighbouring_parts;
        shared.minors = (int)divide_up(order->parts, BANK_SIZE / order->lanes);
    }
    team_run(team, shared.majors * shared.minors,
             (double)order->outputs * (double)order->length * variant.width, run_share, &shared);
    for (int64_t output = 0; order->parts > 1 && output < order->outputs; ++output)
        deliver(plan, output, collect_parts(args, &shared.loops, output));
}
