/* The _INIT macros as functions, for languages that have no C preprocessor.

   Each fills in a struct with its defaults. `size` is the struct's size as the caller has declared
   it, so a binding keeps working when a later release adds fields. Nothing beyond it is touched. A
   size that the struct has never had is SINTER_INVALID_ARGUMENT. None waits. */
#ifndef SINTER_DEFAULTS_H
#define SINTER_DEFAULTS_H

#include <sinter/attention.h>
#include <sinter/contract.h>
#include <sinter/einsum.h>
#include <sinter/precond.h>
#include <sinter/qgemm.h>
#include <sinter/ranks.h>

SINTER_API sinter_status sinter_attention_options_init(sinter_attention_options *given,
                                                       size_t size);
SINTER_API sinter_status sinter_contraction_info_init(sinter_contraction_info *given, size_t size);
SINTER_API sinter_status sinter_contraction_options_init(sinter_contraction_options *given,
                                                         size_t size);
SINTER_API sinter_status sinter_csr_arrays_init(sinter_csr_arrays *given, size_t size);
SINTER_API sinter_status sinter_einsum_info_init(sinter_einsum_info *given, size_t size);
SINTER_API sinter_status sinter_einsum_options_init(sinter_einsum_options *given, size_t size);
SINTER_API sinter_status sinter_memory_usage_init(sinter_memory_usage *given, size_t size);
SINTER_API sinter_status sinter_precond_info_init(sinter_precond_info *given, size_t size);
SINTER_API sinter_status sinter_qgemm_options_init(sinter_qgemm_options *given, size_t size);
SINTER_API sinter_status sinter_ranks_init(sinter_ranks *given, size_t size);
SINTER_API sinter_status sinter_solve_options_init(sinter_solve_options *given, size_t size);
SINTER_API sinter_status sinter_solve_report_init(sinter_solve_report *given, size_t size);
SINTER_API sinter_status sinter_solver_info_init(sinter_solver_info *given, size_t size);
SINTER_API sinter_status sinter_solver_setup_init(sinter_solver_setup *given, size_t size);

#endif
