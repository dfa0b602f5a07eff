!> Solves whose operator, preconditioner or monitor is written in Fortran.
program test_operators
   use, intrinsic :: iso_fortran_env, only: real32
   use callbacks
   use checks
   use sinter
   use systems
   implicit none

   integer, parameter :: n = 200
   real(dp) :: dense(n, n), truth(n), b(n), x(n)
   type(sinter_csr) :: a
   type(sinter_solver) :: solver
   type(sinter_solve_report) :: report

   call begin_tests()
   dense = tridiagonal(n, -1.0_dp, 2.1_dp, -1.0_dp)
   truth = random_reals(n)
   b = matmul(dense, truth)
   call create_matrix(dense, a)
   call subroutines_on_arrays()
   call arrays_that_need_copies()
   call operators_on_tensors()
   call a_monitor_stops_the_solve()
   call failures_keep_their_cause()
   call sinter_free(a)
   call end_tests()

contains

   subroutine subroutines_on_arrays()
      complex(real32) :: narrow(n)

      call sinter_solver_create(ctx, sinter_f64_operator(stencil), SINTER_F64, n, solver, &
                                precondition=sinter_f64_operator(halve))
      call sinter_solve(solver, b, x, report)
      call check_close(x, truth, "a stencil", 1.0e-5_dp)
      call check(report%preconditioner == SINTER_PRECONDITIONER_CALLBACK, "its preconditioner")
      call sinter_free(solver)
      call sinter_solver_create(ctx, sinter_c64_operator(turned_stencil), SINTER_C64, n, solver, &
                                SINTER_GMRES, restart=50)
      call sinter_solve(solver, cmplx(b, kind=real32), narrow, report)
      call check_close(cmplx(narrow, kind=dp), cmplx(0, -truth, dp), "a complex stencil", 1.0e-2_dp)
      call check(report%attempts(1)%restart == 50, "its restart")
      call sinter_free(solver)
   end subroutine subroutines_on_arrays

   !> Strided tensors take the way that a GPU's do.
   subroutine arrays_that_need_copies()
      class(sinter_operator), allocatable :: operator
      type(sinter_tensor) :: both, tx, ty

      allocate (operator, source=sinter_f64_operator(stencil))
      call sinter_tensor_create(ctx, spread(truth, 1, 2), both)
      call sinter_select(both, 1, 1, tx)
      call sinter_select(both, 1, 2, ty)
      call operator%apply(tx, ty, stat)
      call check_close([elements(tx), elements(ty)], [truth, b], "copies of the arrays")
      call sinter_free(both)
   end subroutine arrays_that_need_copies

   subroutine operators_on_tensors()
      type(by_matrix) :: product
      type(by_solver) :: rough
      type(sinter_tensor) :: tb, tx
      type(sinter_graph) :: graph

      product%a = a
      call sinter_solver_create(ctx, product, SINTER_F64, n, rough%inner, SINTER_CG, &
                                callbacks_are_recordable=.true.)
      x = 0
      call sinter_solve(rough%inner, b, x)
      call check_close(x, truth, "a recordable operator", 1.0e-5_dp)

      call sinter_solver_create(a, solver, SINTER_FGMRES, precondition=rough)
      call sinter_tensor_create(ctx, b, tb)
      call sinter_tensor_alloc(ctx, SINTER_F64, [n], tx)
      call sinter_solve(solver, tb, tx, report)
      call check_close(elements(tx), truth, "a solve within a solve", 1.0e-5_dp)
      call check(report%iterations < 10, "the inner solve does most of the work")

      call sinter_graph_begin(ctx)
      call sinter_solve(rough%inner, tb, tx, stat=stat, errmsg=errmsg)
      call check_refused("cannot have a sinter_operator")
      call sinter_graph_end(ctx, graph)
      call sinter_free(graph)
      call sinter_free(rough%inner)
      call sinter_free(solver)
      call release([tb, tx])
   end subroutine operators_on_tensors

   subroutine a_monitor_stops_the_solve()
      real(dp) :: history(0:10)

      allocate (heard(0))
      call sinter_solver_create(a, solver, SINTER_CG)
      call sinter_solve(solver, b, x, report, history=history, monitor=stop_at_ten, monitor_every=5)
      call check(report%reason == SINTER_STOPPED .and. report%iterations == 10, "it stops")
      call check_close(heard, history(5::5), "it hears the history")
      call sinter_free(solver)
      deallocate (heard)
   end subroutine a_monitor_stops_the_solve

   subroutine failures_keep_their_cause()
      x = 7
      call sinter_solver_create(a, solver, precondition=sinter_f64_operator(break_down))
      call sinter_solve(solver, b, x, stat=stat, errmsg=errmsg)
      call check_failed(SINTER_CALLBACK_ERROR, "the mesh is gone")
      call check_equal(x, spread(7.0_dp, 1, n), "x is unchanged")
      call sinter_free(solver)
      call sinter_solver_create(a, solver, precondition=sinter_c64_operator(turned_stencil))
      call sinter_solve(solver, b, x, stat=stat, errmsg=errmsg)
      call check_failed(SINTER_CALLBACK_ERROR, "x is real(real64), but must be complex(real32)")
      call sinter_free(solver)
      call sinter_solver_create(ctx, sinter_f64_operator(stencil), SINTER_F64, -1, solver, &
                                stat=stat, errmsg=errmsg)
      call check_refused("rows")
   end subroutine failures_keep_their_cause

end program test_operators
