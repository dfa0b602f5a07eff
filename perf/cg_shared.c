/* cg.shared: two processes that solve at once on the same cores, against one that is alone. */
#include "host/cli/poisson.h"
#include "perf/bench.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { TURNS = 7, PROCESSES = 2 };

/* Sharing the cores fairly would give 2. */
static const double most_slowdown = 2.5;

typedef struct shared_case {
    int side, solves;
} shared_case;

typedef struct solving_process {
    pid_t id;
    int channel;
} solving_process;

/* Does its solves for each byte that arrives, and answers with a byte. */
static void solve_on_request(shared_case size, int channel) {
    sinter_context *ctx;
    sinter_csr_arrays arrays;
    sinter_solver_setup setup = SINTER_SOLVER_SETUP_INIT;
    sinter_solve_report report = SINTER_SOLVE_REPORT_INIT;
    sinter_solver *solver;
    sinter_tensor b, x;
    if (!poisson_build(size.side, &arrays))
        give_up("no memory for the matrix");
    must(sinter_context_create("cpu", &ctx));
    must(sinter_csr_create(ctx, &arrays, &setup.matrix));
    must(sinter_solver_create(ctx, &setup, &solver));
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &arrays.rows, &b));
    must(sinter_tensor_alloc(ctx, SINTER_F64, 1, &arrays.rows, &x));
    must(sinter_fill(ctx, sinter_real(1), &b));
    for (char request; read(channel, &request, 1) == 1;) {
        for (int s = 0; s < size.solves; ++s) {
            must(sinter_fill(ctx, sinter_real(0), &x));
            must(sinter_solve(ctx, solver, NULL, &b, &x, &report));
        }
        if (write(channel, &request, 1) != 1)
            break;
    }
    sinter_context_destroy(ctx);
    poisson_free(&arrays);
}

static solving_process start_process(shared_case size) {
    int ends[2];
    fflush(NULL); /* or a child that gives up would print what is pending again */
    const pid_t id = socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0 ? fork() : -1;
    if (id < 0)
        give_up("cannot start a process");
    close(ends[id == 0 ? 0 : 1]);
    if (id == 0) {
        solve_on_request(size, ends[1]);
        _exit(EXIT_SUCCESS);
    }
    return (solving_process){id, ends[0]};
}

static double microseconds_for(const solving_process *processes, int count) {
    const double start = now_microseconds();
    bool all_answer = true;
    char byte = 0;
    for (int p = 0; p < count; ++p)
        all_answer &= send(processes[p].channel, &byte, 1, MSG_NOSIGNAL) == 1;
    for (int p = 0; p < count; ++p)
        all_answer &= read(processes[p].channel, &byte, 1) == 1;
    if (!all_answer)
        give_up("a solving process has failed");
    return now_microseconds() - start;
}

static void measure(shared_case size) {
    solving_process processes[PROCESSES];
    for (int p = 0; p < PROCESSES; ++p)
        processes[p] = start_process(size);
    (void)microseconds_for(processes, PROCESSES);
    double alone[TURNS], together[TURNS];
    for (int turn = 0; turn < TURNS; ++turn) {
        alone[turn] = microseconds_for(processes, 1) / size.solves;
        together[turn] = microseconds_for(processes, PROCESSES) / size.solves;
    }
    for (int p = 0; p < PROCESSES; ++p) {
        shutdown(processes[p].channel, SHUT_WR); /* a later child holds this end too */
        waitpid(processes[p].id, NULL, 0);
        close(processes[p].channel);
    }
    const measurement result = {median(together, TURNS), median(alone, TURNS), "one solve alone",
                                0};
    report_case(result);
    if (result.sinter_us > most_slowdown * result.baseline_us)
        fail_case("two solves at once slow each other down too much");
}

void bench_cg_shared(sinter_context *ctx) {
    static const shared_case cases[] = {{20, 40}, {40, 4}, {64, 1}};
    (void)ctx;
    for (size_t c = 0; c < sizeof cases / sizeof *cases; ++c)
        if (begin_case("two of Poisson %d^3", cases[c].side))
            measure(cases[c]);
}
