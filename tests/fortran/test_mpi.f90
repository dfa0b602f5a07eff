!> Sums and a solve across ranks. Each rank has the whole problem too, as its oracle.
program test_mpi
   use checks
   use mpi_f08, only: mpi_comm_rank, mpi_comm_size, mpi_comm_world, mpi_finalize, mpi_init
   use sinter
   use sinter_mpi, only: sinter_mpi_context_create
   use systems
   implicit none

   integer, parameter :: n = 50
   real(dp) :: truth(n)
   integer :: rank, ranks, first, last

   call skip_without_gpu()
   call sinter_mpi_context_create(0, ctx, device, stat=stat, errmsg=errmsg)
   call check_refused("MPI is not running")
   call mpi_init()
   call mpi_comm_rank(mpi_comm_world, rank)
   call mpi_comm_size(mpi_comm_world, ranks)
   call sinter_mpi_context_create(mpi_comm_world%mpi_val, ctx, device)
   call check(all([ctx%rank(), ctx%rank_count()] == [rank, ranks]), "the ranks are MPI's")
   first = rank*n/ranks + 1
   last = (rank + 1)*n/ranks
   truth = random_reals(n)
   call sums_span_the_ranks()
   call a_partitioned_solve()
   call end_tests()
   call mpi_finalize()

contains

   subroutine sums_span_the_ranks()
      type(sinter_tensor) :: x, y
      real(dp) :: result
      integer :: at(1)

      call sinter_tensor_create(ctx, truth(first:last), x)
      call sinter_norm2(x, result)
      call check_close([result], [norm2(truth)], "a norm")
      call sinter_max_loc(x, result, at)
      call check(all(at == maxloc(truth)), "a global location")
      call sinter_set_local_sums(ctx, .true.)
      call sinter_sum(x, result)
      call check_close([result], [sum(truth(first:last))], "a local sum")
      call sinter_set_local_sums(ctx, .false.)

      call sinter_section(x, 1, y, first=merge(2, 1, rank == 1))
      call sinter_dot(x, y, result, stat, errmsg)
      call check_refused("sinter_dot")
      call sinter_agree(ctx, merge(sinter_fail(SINTER_IO_ERROR, "no mesh"), SINTER_OK, rank == 1), &
                        stat, errmsg)
      call check_failed(SINTER_IO_ERROR, "no mesh")
      call sinter_free(x)
   end subroutine sums_span_the_ranks

   subroutine a_partitioned_solve()
      type(sinter_csr) :: a
      type(sinter_solver) :: solver
      integer, allocatable :: offsets(:), columns(:)
      real(dp), allocatable :: values(:)
      real(dp) :: dense(n, n), b(n), x(first:last)

      dense = tridiagonal(n, -1.0_dp, 2.5_dp, -1.0_dp)
      b = matmul(dense, truth)
      call compress(dense(first:last, :), offsets, columns, values)
      call sinter_csr_create_partitioned(ctx, offsets, columns, values(merge(2, 1, rank == 1):), &
                                         a, stat=stat, errmsg=errmsg)
      call check_refused("sinter_csr_create_partitioned")
      call sinter_csr_create_partitioned(ctx, offsets, columns, values, a)
      call sinter_solver_create(a, solver)
      if (rank == 1) then
         call sinter_solve(solver, b(first:last), x, tolerance="tight", stat=stat, errmsg=errmsg)
      end if
      if (rank /= 1) call sinter_solve(solver, b(first:last), x, stat=stat, errmsg=errmsg)
      call check_refused("sinter_solve")
      call sinter_solve(solver, b(first:last), x)
      call check_close(x, truth(first:last), "this rank's part of x", 1.0e-6_dp)
      call sinter_csr_update(a, values(merge(2, 1, rank == 1):), stat=stat, errmsg=errmsg)
      call check_refused("sinter_csr_update")
      call sinter_csr_update(a, 2*values)
      call sinter_solve(solver, b(first:last), x)
      call check_close(2*x, truth(first:last), "x after new values", 1.0e-6_dp)
      call sinter_free(a)
      call sinter_free(solver)
   end subroutine a_partitioned_solve

end program test_mpi
