/* What the benchmark groups share: reporting, failure and wall-clock timing. */
#ifndef PERF_BENCH_H
#define PERF_BENCH_H

#include <sinter/sinter.h>

#include <stdbool.h>

typedef struct measurement {
    double sinter_us, baseline_us;
    const char *baseline;
    double bytes; /* that must move in one call */
} measurement;

/* Names the next case of the running group, and says whether to measure and report it. */
bool begin_case(const char *format, ...) __attribute__((format(printf, 1, 2)));
void report_case(measurement result);
void skip_case(const char *cause);

/* `details` is a JSON object, which the case's row takes under that name. */
void report_detailed_case(measurement result, const char *details);

/* A further line in the table, under the case that was reported. */
void note_case(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The case gets no figure, and the program fails once the other cases have run. */
void fail_case(const char *cause);

/* For groups that share their measurements. */
bool group_is_chosen(const char *name);

/* The object that --json prints on standard output, and that scripts/report reads. Strings are not
   escaped: each must be the program's own or a valid spec. `details` may be NULL. */
void json_begin(const char *device, const char *commit);
void json_add_case(const char *group, const char *name, measurement result, const char *details);
void json_end(void);

/* These end the program: a figure for a wrong result is worthless. */
_Noreturn void give_up(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(sinter_status status);
void must_agree(double got, double expected, double tolerance);

/* One call of what is timed. `index` rises, so that calls can rotate through their buffers. */
typedef void (*timed_call)(void *argument, int index);

double median(double *values, int count);
double now_microseconds(void);
double wall_microseconds(timed_call call, void *argument, int samples);

/* After `warm_up` microseconds of calls, in which another library's threads stop spinning, and
   these find cores of their own. */
double settled_microseconds(timed_call call, void *argument, double warm_up);

/* Sets both times. A shared host's cores and a GPU at its power limit change their speed from
   moment to moment, so the two sides take turns. */
typedef double (*timer)(timed_call call, void *argument);
void time_in_turns(timer time, timed_call own, void *own_argument, timed_call peer,
                   void *peer_argument, measurement *result);

/* The groups. `ctx` is a check context when cases are only listed, and then no case begins. */
void bench_reduce_stream(sinter_context *ctx);
void bench_reduce_host(sinter_context *ctx);
void bench_reduce_device(sinter_context *ctx);
void bench_reduce_cpu(sinter_context *ctx);
void bench_reduce_cub(sinter_context *ctx);
void bench_reduce_axis(sinter_context *ctx);
void bench_reduce_block(sinter_context *ctx);
void bench_functor_start(sinter_context *ctx);
void bench_functor_user(sinter_context *ctx);
void bench_cg_first(sinter_context *ctx);
void bench_cg_small(sinter_context *ctx);
void bench_cg_large(sinter_context *ctx);
void bench_cg_host(sinter_context *ctx);
void bench_cg_shared(sinter_context *ctx);
void bench_krylov(sinter_context *ctx);
void bench_amg_total(sinter_context *ctx);
void bench_amg_solve(sinter_context *ctx);
void bench_amg_refresh(sinter_context *ctx);
void bench_amg_scaling(sinter_context *ctx);
void bench_amg_cpu(sinter_context *ctx);
void bench_solve_auto(sinter_context *ctx);
void bench_ilu(sinter_context *ctx);
void bench_ilu_chain(sinter_context *ctx);
void bench_lu_cpu(sinter_context *ctx);
void bench_lu_scale(sinter_context *ctx);
void bench_spmv(sinter_context *ctx);
void bench_slice(sinter_context *ctx);
void bench_slice_permute(sinter_context *ctx);
void bench_slice_other(sinter_context *ctx);
void bench_rows_norms(sinter_context *ctx);
void bench_rows_user(sinter_context *ctx);
void bench_rows_quantize(sinter_context *ctx);
void bench_rows_gather(sinter_context *ctx);
void bench_rows_cpu(sinter_context *ctx);
void bench_encoder(sinter_context *ctx);
void bench_contract_eigen(sinter_context *ctx);
void bench_contract_f32(sinter_context *ctx);
void bench_contract_f64(sinter_context *ctx);
void bench_contract_f16(sinter_context *ctx);
void bench_contract_cache(sinter_context *ctx);
void bench_contract_cpu(sinter_context *ctx);
void bench_contract_threads(sinter_context *ctx);
void bench_qgemm_fused(sinter_context *ctx);
void bench_qgemm_offset(sinter_context *ctx);
void bench_qgemm_cpu(sinter_context *ctx);
void bench_read_scaling(sinter_context *ctx);

#endif
