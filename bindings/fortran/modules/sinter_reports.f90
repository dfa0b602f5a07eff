!> What a solve reports, with Fortran's strings and logicals. Rows count from 1, and 0 is no row.
module sinter_reports
   use, intrinsic :: iso_c_binding, only: c_int
   use, intrinsic :: iso_fortran_env, only: int64, real64
   use sinter_c, only: c_factors, c_hierarchy, c_method_name, c_preconditioner_name, &
                       c_reason_name, c_solve_report
   use sinter_constants, only: SINTER_ITERATION_LIMIT, SINTER_METHOD_AUTO, &
                               SINTER_PRECONDITIONER_NONE
   use sinter_text, only: from_c
   implicit none
   private
   public :: sinter_attempt, sinter_hierarchy, sinter_factors, sinter_solve_report, &
             sinter_method_name, sinter_preconditioner_name, sinter_reason_name, convert_report, &
             convert_hierarchy, converted_factors

   !> These four have the fields of the structs in solver.h.
   type :: sinter_attempt
      integer(c_int) :: method, preconditioner, restart, reason
      integer(int64) :: iterations
      character(len=:), allocatable :: why
   end type sinter_attempt

   type :: sinter_hierarchy
      integer :: levels = 0, block_size = 0
      integer(int64) :: bytes = 0
      integer(int64), allocatable :: rows(:), entries(:)
   end type sinter_hierarchy

   type :: sinter_factors
      integer(c_int) :: preconditioner = SINTER_PRECONDITIONER_NONE
      integer(int64) :: entries = 0, bytes = 0, failed_pivots = 0, failed_row = 0
      real(real64) :: shift = 0
   end type sinter_factors

   !> A solve that is refused leaves these defaults, which do not say that it has converged.
   type :: sinter_solve_report
      integer(c_int) :: reason = SINTER_ITERATION_LIMIT
      integer(int64) :: iterations = 0
      real(real64) :: residual = 0, relative_residual = 0, scaled_residual = 0, tolerance = 0
      integer(c_int) :: method = SINTER_METHOD_AUTO, preconditioner = SINTER_PRECONDITIONER_NONE
      logical :: looks_singular = .false.
      type(sinter_attempt), allocatable :: attempts(:)
      real(real64) :: setup_seconds = 0
      type(sinter_hierarchy) :: hierarchy
      type(sinter_factors) :: factors
      real(real64) :: lu_entries = 0, lu_work = 0
      logical :: lu_is_over_budget = .false., depends_on_partition = .false.
      integer(int64) :: singular_row = 0
   end type sinter_solve_report

contains

   subroutine convert_report(from, report)
      type(c_solve_report), intent(in) :: from
      type(sinter_solve_report), intent(out) :: report
      integer :: i

      report%reason = from%reason
      report%iterations = from%iterations
      report%residual = from%residual
      report%relative_residual = from%relative_residual
      report%scaled_residual = from%scaled_residual
      report%tolerance = from%tolerance
      report%method = from%method
      report%preconditioner = from%preconditioner
      report%looks_singular = from%looks_singular /= 0
      allocate (report%attempts(from%attempt_count))
      do i = 1, size(report%attempts)
         associate (attempt => from%attempts(i))
            report%attempts(i)%method = attempt%method
            report%attempts(i)%preconditioner = attempt%preconditioner
            report%attempts(i)%restart = attempt%restart
            report%attempts(i)%reason = attempt%reason
            report%attempts(i)%iterations = attempt%iterations
            report%attempts(i)%why = from_c(attempt%why)
         end associate
      end do
      report%setup_seconds = from%setup_seconds
      call convert_hierarchy(from%hierarchy, report%hierarchy)
      report%factors = converted_factors(from%factors)
      report%lu_entries = from%lu_entries
      report%lu_work = from%lu_work
      report%lu_is_over_budget = from%lu_is_over_budget /= 0
      report%depends_on_partition = from%depends_on_partition /= 0
      report%singular_row = from%singular_row + 1
   end subroutine convert_report

   subroutine convert_hierarchy(from, hierarchy)
      type(c_hierarchy), intent(in) :: from
      type(sinter_hierarchy), intent(out) :: hierarchy

      hierarchy%levels = from%levels
      hierarchy%block_size = from%block_size
      hierarchy%bytes = from%bytes
      hierarchy%rows = from%rows(:from%levels)
      hierarchy%entries = from%entries(:from%levels)
   end subroutine convert_hierarchy

   type(sinter_factors) function converted_factors(from)
      type(c_factors), intent(in) :: from

      converted_factors = sinter_factors(from%preconditioner, from%entries, from%bytes, &
                                         from%failed_pivots, from%failed_row + 1, from%shift)
   end function converted_factors

   function sinter_method_name(method) result(text)
      integer(c_int), intent(in) :: method
      character(len=:), allocatable :: text

      text = from_c(c_method_name(method))
   end function sinter_method_name

   function sinter_preconditioner_name(preconditioner) result(text)
      integer(c_int), intent(in) :: preconditioner
      character(len=:), allocatable :: text

      text = from_c(c_preconditioner_name(preconditioner))
   end function sinter_preconditioner_name

   function sinter_reason_name(reason) result(text)
      integer(c_int), intent(in) :: reason
      character(len=:), allocatable :: text

      text = from_c(c_reason_name(reason))
   end function sinter_reason_name

end module sinter_reports
