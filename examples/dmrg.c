/* The inner loop of DMRG: Lanczos on the effective Hamiltonian of two sites, which is an einsum of
   five tensors. The model is an open Heisenberg chain of 12 spins. Its blocks keep all their
   states, so the energy must be that of exact diagonalization.

   cc dmrg.c $(pkg-config --cflags --libs sinter) -o dmrg */
#include <sinter/sinter.h>

#include <stdio.h>
#include <stdlib.h>

enum { BLOCK_SITES = 5, STATES = 1 << BLOCK_SITES, CHANNELS = 5, STEPS = 60 };
static const double exact_energy = -5.14209063284;

static void check(sinter_status status) {
    if (status != SINTER_OK) {
        fprintf(stderr, "%s\n", sinter_last_error());
        exit(EXIT_FAILURE);
    }
}

static sinter_tensor tensor_of(sinter_context *ctx, int rank, const int64_t *shape,
                               const void *values) {
    sinter_tensor tensor;
    check(sinter_tensor_alloc(ctx, SINTER_F64, rank, shape, &tensor));
    check(values ? sinter_upload(ctx, values, &tensor) : sinter_fill(ctx, sinter_real(0), &tensor));
    return tensor;
}

/* One site of the matrix product operator of Sz Sz + (S+ S- + S- S+) / 2. */
static const double site_operator[CHANNELS][CHANNELS][2][2] = {
    [0][0] = {{1, 0}, {0, 1}}, [0][1] = {{0, 1}, {0, 0}},     [1][4] = {{0, 0}, {0.5, 0}},
    [0][2] = {{0, 0}, {1, 0}}, [2][4] = {{0, 0.5}, {0, 0}},   [0][3] = {{0.5, 0}, {0, -0.5}},
    [4][4] = {{1, 0}, {0, 1}}, [3][4] = {{0.5, 0}, {0, -0.5}}};

/* A block's part of the Hamiltonian, grown site by site from the chain's end. */
static sinter_tensor environment(sinter_context *ctx, const sinter_tensor *site, int is_left) {
    const double end[CHANNELS] = {is_left, 0, 0, 0, !is_left};
    sinter_tensor block = tensor_of(ctx, 3, (int64_t[]){1, CHANNELS, 1}, end);
    for (int64_t states = 2; states <= STATES; states *= 2) {
        double identity[STATES * STATES] = {0}; /* where DMRG would truncate */
        for (int64_t i = 0; i < states; ++i)
            identity[i * states + i] = 1;
        sinter_tensor basis = tensor_of(ctx, 3, (int64_t[]){states / 2, 2, states}, identity);
        sinter_tensor grown = tensor_of(ctx, 3, (int64_t[]){states, CHANNELS, states}, NULL);
        check(sinter_einsum(
            ctx, is_left ? "awb,asc,wvst,btd->cvd" : "awb,asc,vwst,btd->cvd", sinter_real(1), 4,
            (const sinter_tensor *[]){&block, &basis, site, &basis}, sinter_real(0), &grown));
        check(sinter_tensor_free(ctx, &basis));
        check(sinter_tensor_free(ctx, &block));
        block = grown;
    }
    return block;
}

/* Of a tridiagonal matrix, by bisection: below it, all pivots are positive. */
static double lowest_eigenvalue(const double *diagonal, const double *beside) {
    double low = -100, high = 100;
    for (int halving = 0; halving < 60; ++halving) {
        const double middle = (low + high) / 2;
        double pivot = 1;
        for (int i = 0; i < STEPS && pivot > 0; ++i)
            pivot = diagonal[i] - middle - beside[i] * beside[i] / pivot;
        *(pivot > 0 ? &low : &high) = middle;
    }
    return low;
}

int main(void) {
    sinter_context *ctx;
    check(sinter_context_create("auto", &ctx));
    const sinter_tensor site =
        tensor_of(ctx, 4, (int64_t[]){CHANNELS, CHANNELS, 2, 2}, site_operator);
    const sinter_tensor left = environment(ctx, &site, 1), right = environment(ctx, &site, 0);

    /* Start from alternating spins. */
    static const double start[STATES][2][2][STATES] = {[0x0a][1][0][0x15] = 1};
    const int64_t shape[] = {STATES, 2, 2, STATES};
    sinter_tensor state = tensor_of(ctx, 4, shape, start), next = tensor_of(ctx, 4, shape, NULL);
    const sinter_tensor *inputs[] = {&left, &site, &site, &right, &state};
    sinter_einsum_plan *plan;
    sinter_einsum_info info = SINTER_EINSUM_INFO_INIT;
    check(sinter_einsum_create(ctx, NULL, "awb,wvps,vuqt,cud,bstd->apqc", 5, inputs, &next, &plan));
    check(sinter_einsum_get_info(plan, &info));

    double diagonal[STEPS], beside[STEPS + 1] = {0};
    for (int step = 0; step < STEPS; ++step) {
        /* `next` still holds the state before this one. */
        check(sinter_einsum_run(ctx, plan, sinter_real(1), inputs, sinter_real(-beside[step]),
                                &next));
        check(sinter_dot(ctx, &state, &next, &diagonal[step]));
        check(sinter_axpy(ctx, sinter_real(-diagonal[step]), &state, &next));
        check(sinter_norm2(ctx, &next, &beside[step + 1]));
        check(sinter_scale(ctx, sinter_real(1 / beside[step + 1]), &next));
        const sinter_tensor previous = state;
        state = next;
        next = previous;
    }
    const double energy = lowest_eigenvalue(diagonal, beside);
    printf("energy %.9f, at %.0f multiply-adds a step\n", energy, info.operations);
    sinter_context_destroy(ctx);
    return energy > exact_energy - 1e-9 && energy < exact_energy + 1e-9 ? 0 : EXIT_FAILURE;
}
