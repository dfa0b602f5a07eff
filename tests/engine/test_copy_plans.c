/* A GPU's copy plans, followed on the CPU. Instead of data, the addresses of bytes move. */
#include "host/slice/copy.h"
#include "tests/reference/slices.h"
#include "tests/support/layouts.h"

#include <stdlib.h>

enum { ORIGIN = 1 << 24, MOST_STAGE_BYTES = 56 << 10 };
static _Alignas(COPY_SECTOR) char source_space[2 * ORIGIN], target_space[2 * ORIGIN];
static const char *came_from[2 * ORIGIN]; /* for each byte of the target */
static int64_t bytes_moved;

static void move(const char *from, const char *to, int64_t bytes) {
    for (int64_t i = 0; i < bytes; ++i)
        came_from[to - target_space + i] = from + i;
    bytes_moved += bytes;
}

static void follow_items(const copy_plan *plan, const char *from, const char *to) {
    const bool by_rows = plan->kernel == COPY_ROWS;
    REQUIRE(plan->items.count * (by_rows ? plan->run_chunks.value : 1) <= COPY_THREADS * COPY_DEPTH,
            "too many items");
    for (uint32_t i = 0; i < plan->items.count; ++i) {
        const copy_offsets at = copy_locate(plan, plan->items, i);
        REQUIRE(((uintptr_t)(from + at.from) | (uintptr_t)(to + at.to)) % (unsigned)plan->unit == 0,
                "misaligned");
        REQUIRE(!by_rows || (uintptr_t)(to + at.to) % COPY_CHUNK + (size_t)plan->run_bytes <=
                                plan->run_chunks.value * COPY_CHUNK,
                "too few chunks");
        move(from + at.from, to + at.to, by_rows ? plan->run_bytes : plan->unit);
    }
}

static void follow_stage(const copy_plan *plan, const char *from, const char *to) {
    static const char *stage[MOST_STAGE_BYTES];
    from += plan->run_low;
    const int64_t origin = (int64_t)((uintptr_t)from % COPY_CHUNK);
    REQUIRE(plan->stage_bytes + 16 * (int)(plan->items.count + plan->across.count) <=
                    MOST_STAGE_BYTES &&
                plan->along.count * (unsigned)plan->unit <= COPY_RUN_BYTES &&
                plan->across.first + plan->across.rank <= COPY_AXES,
            "too large");
    for (uint32_t r = 0; r < plan->items.count; ++r) {
        const copy_offsets at = copy_locate(plan, plan->items, r);
        const int64_t lead = (origin + at.to) % COPY_CHUNK,
                      bytes = plan->run_chunks.value * COPY_CHUNK;
        REQUIRE((at.from - at.to) % COPY_CHUNK == 0 && lead + plan->run_bytes <= bytes &&
                    origin + at.to - lead + bytes <= plan->stage_bytes &&
                    from + at.from >= plan->low && from + at.from + plan->run_bytes <= plan->high,
                "a run is out of place");
        for (int64_t i = -lead; i < bytes - lead; ++i)
            stage[origin + at.to + i] = from + at.from + i;
    }
    for (uint32_t r = 0; r < plan->across.count; ++r) {
        const copy_offsets run = copy_locate(plan, plan->across, r);
        REQUIRE((uintptr_t)(to + run.to) % COPY_CHUNK + plan->along.count * (size_t)plan->unit <=
                    plan->lanes.value * COPY_CHUNK,
                "too few lanes");
        for (uint32_t u = 0; u < plan->along.count; ++u)
            move(stage[origin - plan->run_low + run.from + copy_locate(plan, plan->along, u).from],
                 to + run.to + u * (size_t)plan->unit, plan->unit);
    }
}

/* Each tile's piece of a column begins at a sector, and takes only rows that the tile reads. */
static void follow_matrix(const copy_plan *plan, const char *from, const char *to) {
    const int64_t size = plan->unit, side = COPY_TILE_SIDE(size);
    REQUIRE(plan->column_tiles.value * (uint32_t)plan->tile_columns >= plan->across.count,
            "too few columns");
    for (uint32_t j = 0; j < plan->across.count; ++j) {
        const char *column = to + copy_locate(plan, plan->across, j).to;
        const int64_t lead = (int64_t)((uintptr_t)column % COPY_SECTOR) / size;
        REQUIRE(lead <= plan->rows_above &&
                    plan->row_tiles.value * side - lead >= plan->along.count,
                "too few rows");
        for (uint32_t i = 0; i < plan->along.count; ++i) {
            const char *row = from + copy_locate(plan, plan->along, i).from;
            REQUIRE((uintptr_t)row % COPY_WORD == 0 || plan->tile_columns < side, "misaligned");
            move(row + j * size, column + i * size, size);
        }
    }
}

static sinter_tensor view_in(char *space, sinter_dtype dtype, arrangement where) {
    where.view.dtype = dtype;
    where.view.data =
        space + ORIGIN +
        (size_t)where.shift * sinter_dtype_size(dtype) / (dtype >= SINTER_C64 ? 2 : 1);
    return where.view;
}

static bool fits_its_space(const sinter_tensor *tensor) {
    view measured;
    OK(view_measure("the view", tensor, &measured));
    return measured.high - measured.low < ORIGIN / 2;
}

Test(cpu_copy_plans, move_every_byte_to_its_place) {
    random_source random = {51};
    int uses[COPY_TRANSPOSING + 1] = {0};
    for (int round = 0; round < 1500; ++round) {
        const sinter_dtype dtype = (sinter_dtype[]){SINTER_U8,  SINTER_U8,  SINTER_F16,
                                                    SINTER_F32, SINTER_C64, SINTER_C128}[round % 6];
        const int64_t size = (int64_t)sinter_dtype_size(dtype);
        int64_t shape[SINTER_MAX_RANK];
        const int rank = random_shape(
            &random, round % 10 ? 4 : 20,
            (1 + random_below(&random, round % 25 ? 100000 : 600000)) / size + 1, shape);
        const sinter_tensor from =
            view_in(source_space, dtype, random_layout(&random, rank, shape, true));
        const sinter_tensor to =
            view_in(target_space, dtype, random_layout(&random, rank, shape, false));
        if (!fits_its_space(&from) || !fits_its_space(&to))
            continue;
        copy_plan plan;
        copy_plan_make(&from, &to, true, &plan);
        ++uses[plan.kernel];
        bytes_moved = 0;
        for (uint32_t t = 0; t < plan.tiles.count; ++t) {
            const copy_offsets at = copy_locate(&plan, plan.tiles, t);
            (plan.kernel == COPY_STAGED ? follow_stage
             : plan.kernel == COPY_TRANSPOSING
                 ? follow_matrix
                 : follow_items)(&plan, plan.from + at.from, plan.to + at.to);
        }
        for (int64_t i = 0, count = element_count(&to); i < count; ++i) {
            const char **got =
                came_from + ((char *)to.data - target_space) + element_offset(&to, i) * size;
            const char *wanted = (char *)from.data + element_offset(&from, i) * size;
            for (int64_t b = 0; b < size; got[b++] = NULL)
                REQUIRE(got[b] == wanted + b, "round %d, kernel %d", round, plan.kernel);
        }
        REQUIRE(bytes_moved <= 3 * element_count(&to) * size, "round %d writes much twice", round);
    }
    cr_assert(uses[COPY_DIRECT] > 100 && uses[COPY_ROWS] > 100 && uses[COPY_STAGED] > 100 &&
                  uses[COPY_TRANSPOSING] > 20,
              "%d %d %d %d", uses[COPY_DIRECT], uses[COPY_ROWS], uses[COPY_STAGED],
              uses[COPY_TRANSPOSING]);
}

/* A kernel takes each item's elements in one access on either side. */
Test(cpu_copy_plans, promote_only_aligned_neighbours_at_once) {
    random_source random = {52};
    int grouped = 0;
    for (int round = 0; round < 1500; ++round) {
        const sinter_dtype from_type = (sinter_dtype)(SINTER_I8 + random_below(&random, 8));
        const sinter_dtype to_type = (sinter_dtype)(SINTER_F16 + random_below(&random, 6));
        int64_t shape[SINTER_MAX_RANK];
        const int rank = random_shape(&random, 3, 1 + random_below(&random, 3000), shape);
        const sinter_tensor from =
            view_in(source_space, from_type, random_layout(&random, rank, shape, true));
        const sinter_tensor to =
            view_in(target_space, to_type, random_layout(&random, rank, shape, false));
        copy_plan plan;
        if (!fits_its_space(&from) || !fits_its_space(&to))
            continue;
        copy_plan_make(&from, &to, true, &plan);
        REQUIRE(plan.kernel == COPY_PROMOTING && plan.items.count <= COPY_THREADS * COPY_DEPTH,
                "round %d", round);
        if (plan.unit == 1)
            continue;
        ++grouped;
        const size_t loaded = (size_t)plan.unit * sinter_dtype_size(from_type);
        const size_t stored = (size_t)plan.unit * sinter_dtype_size(to_type);
        REQUIRE(plan.unit == COPY_PROMOTED_AT_ONCE(sinter_dtype_size(to_type)), "round %d", round);
        for (uint32_t i = 0; i < plan.tiles.count * plan.items.count; ++i) {
            const copy_offsets tile = copy_locate(&plan, plan.tiles, i / plan.items.count);
            const copy_offsets item = copy_locate(&plan, plan.items, i % plan.items.count);
            REQUIRE((uintptr_t)(plan.from + tile.from + item.from) %
                                (loaded < COPY_CHUNK ? loaded : COPY_CHUNK) ==
                            0 &&
                        (uintptr_t)(plan.to + tile.to + item.to) % stored == 0,
                    "round %d", round);
        }
    }
    cr_assert_gt(grouped, 20);
}
