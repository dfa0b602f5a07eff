!> Solving A x = b, on tensors or on native arrays. These are recursive because an operator may
!> run a solve of its own.
module sinter_solving
   use, intrinsic :: iso_c_binding, only: c_double, c_f_pointer, c_funloc, c_int, c_int64_t, &
                                          c_loc, c_null_ptr, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int64, real32, real64
   use sinter_c, only: c_context_is_recording, c_solve, c_solve_options, c_solve_options_init, &
                       c_solve_report, c_solve_report_init, c_solver_get_report
   use sinter_constants, only: SINTER_NOT_CONVERGED
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_reports, only: convert_report, sinter_solve_report
   use sinter_solvers, only: has_operators, sinter_solver
   use sinter_staging, only: allocate_tensor, copy_in, copy_out, free_tensor, sinter_describe, &
                             stage_in
   implicit none
   private
   public :: sinter_monitor, sinter_solver_get_report

   abstract interface
      !> Hears the method's estimate of |b - A x| / |b|, and returns .true. to stop the solve.
      logical function sinter_monitor(iterations, relative_residual)
         import :: int64, real64
         implicit none
         integer(int64), intent(in) :: iterations
         real(real64), intent(in) :: relative_residual
      end function sinter_monitor
   end interface

   !> What C's `monitor_user` points to.
   type :: kept_monitor
      procedure(sinter_monitor), pointer, nopass :: hear => null()
   end type kept_monitor

   include "solving_generics.inc"

   interface sinter_solve
      module procedure solve_tensors
   end interface sinter_solve

contains

   include "solving_procedures.inc"

   !> A solve that has not converged still gives its best x and its report.
   pure logical function has_result(this)
      type(invocation), intent(in) :: this

      has_result = this%ok() .or. this%status == SINTER_NOT_CONVERGED
   end function has_result

   subroutine read_options(this, options, tolerance, absolute_tolerance, max_iterations, &
                           use_guess, monitor_every)
      type(invocation), intent(inout) :: this
      type(c_solve_options), intent(out) :: options
      class(*), intent(in), optional :: tolerance, absolute_tolerance, max_iterations, monitor_every
      logical, intent(in), optional :: use_guess

      call this%check(c_solve_options_init(options, c_sizeof(options)))
      call this%read_real(tolerance, "tolerance", options%tolerance)
      call this%read_real(absolute_tolerance, "absolute_tolerance", options%absolute_tolerance)
      call this%read_integer(max_iterations, "max_iterations", options%max_iterations)
      call this%read_integer(monitor_every, "monitor_every", options%monitor_every)
      if (present(use_guess)) options%use_guess = merge(1_c_int, 0_c_int, use_guess)
   end subroutine read_options

   recursive integer(c_int) function monitor_from_c(user, iterations, relative_residual) &
      bind(c, name="")
      type(c_ptr), intent(in), value :: user
      integer(c_int64_t), intent(in), value :: iterations
      real(c_double), intent(in), value :: relative_residual
      type(kept_monitor), pointer :: kept

      call c_f_pointer(user, kept)
      monitor_from_c = merge(1_c_int, 0_c_int, kept%hear(iterations, relative_residual))
   end function monitor_from_c

   recursive subroutine solve(this, solver, options, b, x, report, history, monitor)
      type(invocation), intent(inout) :: this
      type(sinter_solver), intent(in) :: solver
      type(c_solve_options), intent(inout) :: options
      type(sinter_tensor), intent(in), target :: b, x
      type(sinter_solve_report), intent(inout), optional :: report
      real(real64), intent(inout), optional :: history(:)
      procedure(sinter_monitor), optional :: monitor
      type(kept_monitor), target :: kept
      type(c_solve_report), target :: outcome
      type(c_ptr) :: outcome_address
      real(real64), allocatable, target :: adjacent_history(:)
      logical :: has_begun

      call this%take(b, "b")
      call this%take(x, "x")
      call this%check(c_solve_report_init(outcome, c_sizeof(outcome)))
      outcome_address = merge(c_loc(outcome), c_null_ptr, present(report))
      if (present(history)) then
         adjacent_history = history
         options%history_capacity = size(history, kind=int64)
         if (options%history_capacity > 0) options%history = c_loc(adjacent_history)
      end if
      if (present(monitor)) then
         kept%hear => monitor
         options%monitor = c_funloc(monitor_from_c)
         options%monitor_user = c_loc(kept)
      end if
      if (c_context_is_recording(this%context) /= 0) then
         if (present(history)) call this%refuse("a solve in a graph cannot have a history")
         if (has_operators(solver)) then
            call this%refuse("a solve in a graph cannot have a sinter_operator")
         end if
      end if

      has_begun = this%ok()
      call this%check(c_solve(this%context, solver%handle, options, this%operand(1), &
                              this%operand(2), outcome_address))
      if (.not. (has_begun .and. has_result(this))) return
      if (present(report)) call convert_report(outcome, report)
      if (present(history)) history = adjacent_history
   end subroutine solve

   recursive subroutine solve_tensors(solver, b, x, report, tolerance, absolute_tolerance, &
                                      max_iterations, use_guess, history, monitor, monitor_every, &
                                      stat, errmsg)
      type(sinter_solver), intent(in) :: solver
      type(sinter_tensor), intent(in) :: b, x
      type(sinter_solve_report), intent(out), optional :: report
      class(*), intent(in), optional :: tolerance, absolute_tolerance, max_iterations, monitor_every
      logical, intent(in), optional :: use_guess
      real(real64), intent(inout), optional :: history(0:)
      procedure(sinter_monitor), optional :: monitor
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_solve_options) :: options

      this = invocation("sinter_solve")
      call this%join(solver%context, "solver")
      call read_options(this, options, tolerance, absolute_tolerance, max_iterations, use_guess, &
                        monitor_every)
      call solve(this, solver, options, b, x, report, history, monitor)
      call this%finish(stat, errmsg)
   end subroutine solve_tensors

   recursive subroutine solve_staged(this, solver, options, host_b, host_x, report, history, &
                                     monitor)
      type(invocation), intent(inout) :: this
      type(sinter_solver), intent(in) :: solver
      type(c_solve_options), intent(inout) :: options
      type(sinter_tensor), intent(in) :: host_b, host_x
      type(sinter_solve_report), intent(inout), optional :: report
      real(real64), intent(inout), optional :: history(:)
      procedure(sinter_monitor), optional :: monitor
      type(invocation) :: fetching
      type(sinter_tensor) :: b, x
      logical :: is_staged

      call stage_in(this, host_b, b)
      call allocate_tensor(this, host_x%dtype(), host_x%shape(), x)
      if (options%use_guess /= 0) call copy_in(this, host_x, x)
      is_staged = this%ok()
      call solve(this, solver, options, b, x, report, history, monitor)
      if (is_staged .and. has_result(this)) then
         fetching = invocation(this%name, context=this%context)
         call copy_out(fetching, x, host_x)
         if (.not. fetching%ok()) this = fetching
      end if
      call free_tensor(this, b)
      call free_tensor(this, x)
   end subroutine solve_staged

   !> Waits, and gives the report and the status of the latest solve that a graph has run.
   subroutine sinter_solver_get_report(solver, report, stat, errmsg)
      type(sinter_solver), intent(in) :: solver
      type(sinter_solve_report), intent(out) :: report
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_solve_report), target :: outcome

      this = invocation("sinter_solver_get_report")
      call this%join(solver%context, "solver")
      call this%check(c_solve_report_init(outcome, c_sizeof(outcome)))
      call this%check(c_solver_get_report(this%context, solver%handle, c_loc(outcome)))
      if (has_result(this)) call convert_report(outcome, report)
      call this%finish(stat, errmsg)
   end subroutine sinter_solver_get_report

end module sinter_solving
