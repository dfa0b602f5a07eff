! Solves Poisson's equation on a square, on a GPU if there is one.
!
! gfortran poisson.f90 $(pkg-config --cflags --libs sinter-fortran) -o poisson
program poisson
   use, intrinsic :: iso_fortran_env, only: real64
   use sinter, only: sinter_context, sinter_context_create, sinter_csr, sinter_csr_create, &
                     sinter_free, sinter_max_loc, sinter_method_name, sinter_preconditioner_name, &
                     sinter_reshape, sinter_solve, sinter_solve_report, sinter_solver, &
                     sinter_solver_create, sinter_tensor, sinter_tensor_create
   implicit none

   integer, parameter :: side = 201, n = side**2
   integer, allocatable :: row_offsets(:), columns(:)
   real(real64), allocatable :: values(:), b(:), x(:)
   type(sinter_solve_report) :: report

   call assemble()
   allocate (b(n), x(n), source=0.0_real64)

   ! One call is enough. Without `stat`, it stops the program unless the solve converges.
   b = 1/real(side + 1, real64)**2
   call sinter_solve(row_offsets, columns, values, b, x, report)
   print "(a, f7.5, 4a)", "even load: peak ", maxval(x), ", by ", &
      sinter_method_name(report%method), " with ", sinter_preconditioner_name(report%preconditioner)

   b = 0
   b(50 + side*(120 - 1)) = 1
   call solve_on_the_device()
   deallocate (row_offsets, columns, values, b, x)

contains

   ! 4 on the diagonal, and -1 for each neighbour. Indices count from 1.
   subroutine assemble()
      integer :: i, j, row, next, last
      logical :: is_inside(5)

      allocate (row_offsets(n + 1), columns(5*n), values(5*n))
      next = 1
      do j = 1, side
         do i = 1, side
            row = i + side*(j - 1)
            is_inside = [.true., i > 1, i < side, j > 1, j < side]
            last = next + count(is_inside) - 1
            row_offsets(row) = next
            columns(next:last) = pack([row, row - 1, row + 1, row - side, row + side], is_inside)
            values(next:last) = pack([4, -1, -1, -1, -1], is_inside)
            next = last + 1
         end do
      end do
      row_offsets(n + 1) = next
   end subroutine assemble

   ! A solver keeps its set-up for any number of solves, and tensors stay on the device.
   subroutine solve_on_the_device()
      type(sinter_context) :: ctx
      type(sinter_csr) :: a
      type(sinter_solver) :: solver
      type(sinter_tensor) :: load, u, grid
      real(real64) :: peak
      integer :: location(2)

      call sinter_context_create(ctx)
      call sinter_csr_create(ctx, row_offsets, columns, values, a)
      call sinter_solver_create(a, solver)
      call sinter_tensor_create(ctx, b, load)
      call sinter_tensor_create(ctx, x, u)

      call sinter_solve(solver, load, u, tolerance=1.0e-10_real64)
      call sinter_reshape(u, [side, side], grid)
      call sinter_max_loc(grid, peak, location)
      print "(a, f7.5, a, i0, a, i0, 2a)", "point load: peak ", peak, " at (", location(1), ", ", &
         location(2), "), on ", ctx%name()

      call sinter_free(ctx) ! in any order
      call sinter_free(a)
      call sinter_free(solver)
      call sinter_free(load)
      call sinter_free(u)
   end subroutine solve_on_the_device

end program poisson
