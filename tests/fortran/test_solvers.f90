!> Solves with a matrix, whose right side is made from a known solution by matmul.
program test_solvers
   use, intrinsic :: iso_fortran_env, only: int64, real32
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
   call one_call_solves()
   call options_are_obeyed()
   call a_missed_tolerance_is_reported()
   call rows_count_from_one()
   call preconditioners_stand_alone()
   call a_recorded_solve()
   call handles_are_freed_in_any_order()
   call end_tests()

contains

   subroutine one_call_solves()
      integer, allocatable :: offsets(:), columns(:)
      real(dp), allocatable :: values(:)
      real(real32) :: narrow(n)
      complex(dp) :: pairs(2, n)

      call compress(dense, offsets, columns, values)
      call sinter_solve(offsets, columns, values, b, x, device=device)
      call check_close(x, truth, "real(real64)", 1.0e-5_dp)
      call sinter_solve(offsets, columns, real(values, real32), real(b, real32), narrow, &
                        device=device)
      call check_close(real(narrow, dp), truth, "real(real32)", 1.0e-2_dp)
      pairs = 0
      call sinter_solve(int(offsets, int64), int(columns, int64), cmplx(0, values, dp), &
                        cmplx(b, kind=dp), pairs(2, :), report, device, method=SINTER_GMRES, &
                        tolerance=1.0e-12_dp)
      call check_close([transpose(pairs)], cmplx(0, [0*truth, -truth], dp), "a complex section", &
                       1.0e-9_dp)
      call check(report%method == SINTER_GMRES .and. report%reason == SINTER_CONVERGED, &
                 "its report")
      x = 7
      call sinter_solve(offsets, columns, values, b(2:), x, report, device, stat=stat, &
                        errmsg=errmsg)
      call check_refused("199")
      call check_equal(x, spread(7.0_dp, 1, n), "a refusal leaves x")
      call check(report%reason /= SINTER_CONVERGED, "a refusal's report")
   end subroutine one_call_solves

   subroutine options_are_obeyed()
      real(dp) :: history(2, 0:n)
      integer(int64) :: count

      call sinter_solver_create(a, solver, SINTER_CG, SINTER_PRECONDITIONER_NONE)
      history = -1
      call sinter_solve(solver, b, x, report, tolerance=1.0e-4, history=history(2, :))
      count = report%iterations
      call check_close([report%residual, report%relative_residual*norm2(b)], &
                       spread(norm2(b - matmul(dense, x)), 1, 2), "the residual", 1.0e-8_dp)
      call check_close([report%tolerance], [1.0e-4_dp], "the tolerance", 1.0e-6_dp)
      call check_close(history(2, 0:0), [1.0_dp], "the history's start")
      call check_close(history(2, count:count), [report%relative_residual], "the history's end", &
                       1.0e-6_dp)
      call check(all(history(2, count + 1:) < 0) .and. all(history(1, :) < 0), &
                 "the rest is untouched")
      call check(size(report%attempts) == 1 .and. report%attempts(1)%iterations == count, &
                 "one attempt")
      call check(len(report%attempts(1)%why) > 0, "why it was made")
      call check(sinter_method_name(report%method) == "cg", "the method's name")

      call sinter_solve(solver, b, x, report, absolute_tolerance=2*norm2(b - matmul(dense, x)), &
                        use_guess=.true.)
      call check(report%iterations == 0, "a guess that is good enough")
      call sinter_solve(solver, b, x, report, tolerance=0, max_iterations=7_int64)
      call check(report%iterations == 7, "a fixed count")
      call sinter_solve(solver, b, x, max_iterations=7.0, stat=stat, errmsg=errmsg)
      call check_refused("max_iterations must be an integer")
      call sinter_solver_create(a, solver, stat=stat, errmsg=errmsg)
      call check_refused("solver is in use")
      call sinter_free(solver)
   end subroutine options_are_obeyed

   subroutine a_missed_tolerance_is_reported()
      call sinter_solver_create(a, solver, SINTER_CG)
      x = 0
      call sinter_solve(solver, b, x, report, max_iterations=3, stat=stat, errmsg=errmsg)
      call check_failed(SINTER_NOT_CONVERGED, "sinter_solve")
      call check(sinter_reason_name(report%reason) == "iteration_limit", "the reason")
      call check(report%relative_residual < 0.5_dp, "it has made progress")
      call check_close([norm2(b - matmul(dense, x))], [report%residual], "x is the best iterate")
      call sinter_free(solver)
   end subroutine a_missed_tolerance_is_reported

   subroutine rows_count_from_one()
      type(sinter_csr) :: odd
      real(dp) :: small(4, 4)
      integer(int64) :: at(2)

      small = tridiagonal(4, 0.0_dp, 1.0_dp, 0.0_dp)
      small(3, 3) = 0
      small(1, 2) = 1
      call create_matrix(small, odd)
      call sinter_solver_create(odd, solver)
      call sinter_solver_get_info(solver, asymmetric_entry=at)
      call check(all(at == [1, 2]), "the asymmetric entry")
      call sinter_solve(solver, b(:4), x(:4), report, stat=stat)
      call check(stat == SINTER_NOT_CONVERGED .and. report%looks_singular, "a singular matrix")
      call check(report%singular_row == 3, "the singular row")
      call sinter_free(solver)
      call sinter_free(odd)
   end subroutine rows_count_from_one

   subroutine preconditioners_stand_alone()
      type(sinter_precond) :: m
      type(sinter_factors) :: factors
      type(sinter_hierarchy) :: hierarchy
      type(sinter_tensor) :: modes, tb, tx
      integer :: i

      call sinter_precond_create(a, m, preconditioner=SINTER_PRECONDITIONER_ILU)
      call sinter_precond_apply(m, b, x)
      call check_close(x, truth, "ILU of a tridiagonal matrix is exact")
      call sinter_precond_get_info(m, factors=factors)
      call check(factors%entries == 3*n - 2 .and. factors%failed_row == 0, "its factors")
      call sinter_csr_update(a, 2*pack(dense, abs(dense) > 0))
      call sinter_precond_refresh(m)
      call sinter_csr_update(a, pack(dense, abs(dense) > 0))
      call sinter_tensor_create(ctx, b, tb)
      call sinter_tensor_alloc(ctx, SINTER_F64, [n], tx)
      call sinter_precond_apply(m, tb, tx)
      call check_close(elements(tx), truth/2, "a refreshed M")
      call sinter_free(m)

      call sinter_tensor_create(ctx, reshape([(1.0_dp, i=1, n), (real(i, dp), i=1, n)], [n, 2]), &
                                modes)
      call sinter_precond_create(a, m, near_null=modes)
      call sinter_precond_get_info(m, hierarchy=hierarchy)
      call check(size(hierarchy%rows) == hierarchy%levels .and. hierarchy%rows(1) == n, &
                 "a hierarchy")
      call sinter_free(m)
      call sinter_precond_create(a, m, preconditioner=SINTER_PRECONDITIONER_LU, &
                                 max_factor_entries=10, stat=stat, errmsg=errmsg)
      call check_refused("max_factor_entries")
      call release([modes, tb, tx])
   end subroutine preconditioners_stand_alone

   subroutine a_recorded_solve()
      type(sinter_graph) :: graph
      type(sinter_tensor) :: tb, tx

      call sinter_tensor_alloc(ctx, SINTER_F64, [n], tb)
      call sinter_tensor_alloc(ctx, SINTER_F64, [n], tx)
      call sinter_solver_create(a, solver, SINTER_CG, SINTER_PRECONDITIONER_JACOBI)
      call sinter_graph_begin(ctx)
      call sinter_solve(solver, tb, tx, history=x, stat=stat, errmsg=errmsg)
      call check_refused("cannot have a history")
      call sinter_solve(solver, tb, tx)
      call sinter_graph_end(ctx, graph)
      call sinter_upload(b, tb)
      call sinter_graph_launch(graph)
      call sinter_solver_get_report(solver, report)
      call check(report%reason == SINTER_CONVERGED .and. report%iterations > 0, &
                 "the launch's report")
      call check_close(elements(tx), truth, "the launch's x", 1.0e-5_dp)
      call sinter_free(solver)
      call sinter_free(graph)
      call release([tb, tx])
   end subroutine a_recorded_solve

   subroutine handles_are_freed_in_any_order()
      call sinter_free(a)
      call check(ctx%bytes_in_use() == 0, "nothing has leaked so far")
      call create_matrix(dense, a)
      call sinter_solver_create(a, solver)
      call sinter_free(ctx)
      call sinter_free(a)
      x = 0
      call sinter_solve(solver, b, x)
      call check_close(x, truth, "a solver outlives its matrix and its context", 1.0e-5_dp)
      call sinter_free(solver)
      call sinter_free(solver)
      call sinter_solve(solver, b, x, stat=stat, errmsg=errmsg)
      call check_refused("solver has not been created, or has been freed")
   end subroutine handles_are_freed_in_any_order

end program test_solvers
