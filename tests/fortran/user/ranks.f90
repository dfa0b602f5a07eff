!> A user's program with the older module mpi, whose communicators are integers.
program ranks
   use, intrinsic :: iso_fortran_env, only: int64
   use mpi, only: mpi_comm_world, mpi_finalize, mpi_init
   use sinter, only: sinter_context, sinter_free, sinter_sum, sinter_tensor, sinter_tensor_create
   use sinter_mpi, only: sinter_mpi_context_create
   implicit none

   type(sinter_context) :: ctx
   type(sinter_tensor) :: x
   integer(int64) :: total
   integer :: error

   call mpi_init(error)
   call sinter_mpi_context_create(mpi_comm_world, ctx)
   call sinter_tensor_create(ctx, [10, 20] + ctx%rank(), x)
   call sinter_sum(x, total)
   if (ctx%rank() == 0) print "(a, i0)", "the ranks' numbers add up to ", total
   call sinter_free(x)
   call sinter_free(ctx)
   call mpi_finalize(error)
end program ranks
