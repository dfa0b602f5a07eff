!> The form of sinter_solve that takes native CSR arrays, and needs no handle.
module sinter_single_solve
   use, intrinsic :: iso_c_binding, only: c_int
   use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
   use sinter_constants, only: SINTER_OK
   use sinter_contexts, only: sinter_context, sinter_context_create, sinter_free
   use sinter_matrices, only: sinter_csr, sinter_csr_create, sinter_free
   use sinter_reports, only: sinter_solve_report
   use sinter_solvers, only: sinter_free, sinter_solver, sinter_solver_create
   use sinter_solving, only: sinter_solve
   implicit none
   private

   include "single_solve_generics.inc"

contains

   include "single_solve_procedures.inc"

   !> Without `stat`, a failure has stopped the program.
   pure logical function succeeded(stat)
      integer, intent(in), optional :: stat

      succeeded = .true.
      if (present(stat)) succeeded = stat == SINTER_OK
   end function succeeded

end module sinter_single_solve
