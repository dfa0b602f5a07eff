!> Operators and a monitor, as a user writes them.
module callbacks
   use, intrinsic :: iso_fortran_env, only: int64, real32
   use checks, only: dp
   use sinter, only: SINTER_IO_ERROR, sinter_csr, sinter_csr_multiply, sinter_fail, &
                     sinter_operator, sinter_solve, sinter_solver, sinter_tensor
   implicit none
   private
   public :: stencil, turned_stencil, halve, break_down, stop_at_ten, heard, by_matrix, by_solver

   real(dp), allocatable :: heard(:)

   type, extends(sinter_operator) :: by_matrix
      type(sinter_csr) :: a
   contains
      procedure :: apply => multiply
   end type by_matrix

   type, extends(sinter_operator) :: by_solver
      type(sinter_solver) :: inner
   contains
      procedure :: apply => solve_roughly
   end type by_solver

contains

   subroutine stencil(x, y, stat)
      real(dp), intent(in) :: x(:)
      real(dp), intent(out) :: y(:)
      integer, intent(out) :: stat

      y = 2.1_dp*x - eoshift(x, 1) - eoshift(x, -1)
      stat = 0
   end subroutine stencil

   subroutine turned_stencil(x, y, stat)
      complex(real32), intent(in) :: x(:)
      complex(real32), intent(out) :: y(:)
      integer, intent(out) :: stat

      y = (0.0_real32, 1.0_real32)*(2.1_real32*x - eoshift(x, 1) - eoshift(x, -1))
      stat = 0
   end subroutine turned_stencil

   subroutine halve(x, y, stat)
      real(dp), intent(in) :: x(:)
      real(dp), intent(out) :: y(:)
      integer, intent(out) :: stat

      y = x/2
      stat = 0
   end subroutine halve

   subroutine break_down(x, y, stat)
      real(dp), intent(in) :: x(:)
      real(dp), intent(out) :: y(:)
      integer, intent(out) :: stat

      y = x
      stat = sinter_fail(SINTER_IO_ERROR, "the mesh is gone")
   end subroutine break_down

   logical function stop_at_ten(iterations, relative_residual)
      integer(int64), intent(in) :: iterations
      real(dp), intent(in) :: relative_residual

      heard = [heard, relative_residual]
      stop_at_ten = iterations >= 10
   end function stop_at_ten

   subroutine multiply(self, x, y, stat)
      class(by_matrix), intent(inout) :: self
      type(sinter_tensor), intent(in) :: x, y
      integer, intent(out) :: stat

      call sinter_csr_multiply(self%a, x, y, stat)
   end subroutine multiply

   subroutine solve_roughly(self, x, y, stat)
      class(by_solver), intent(inout) :: self
      type(sinter_tensor), intent(in) :: x, y
      integer, intent(out) :: stat

      call sinter_solve(self%inner, x, y, tolerance=0, max_iterations=20, stat=stat)
   end subroutine solve_roughly

end module callbacks
