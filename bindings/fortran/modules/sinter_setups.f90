!> Turns the keywords that solvers and preconditioners share into C's sinter_solver_setup.
module sinter_setups
   use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_sizeof
   use sinter_c, only: c_solver_setup, c_solver_setup_init, c_tensor
   use sinter_invocation, only: invocation
   use sinter_layout, only: as_declared, sinter_tensor
   use sinter_matrices, only: sinter_csr
   implicit none
   private
   public :: solver_setup, begin_setup, set_matrix

   !> `c` may point to the other two, so a variable of this type must be a target.
   type :: solver_setup
      type(c_solver_setup) :: c
      type(c_tensor) :: near_null, coordinates
   end type solver_setup

contains

   subroutine begin_setup(this, setup, method, preconditioner, restart)
      type(invocation), intent(inout) :: this
      type(solver_setup), intent(out) :: setup
      integer(c_int), intent(in), optional :: method, preconditioner
      integer, intent(in), optional :: restart

      call this%check(c_solver_setup_init(setup%c, c_sizeof(setup%c)))
      if (present(method)) setup%c%method = method
      if (present(preconditioner)) setup%c%preconditioner = preconditioner
      if (present(restart)) setup%c%restart = int(restart, c_int)
   end subroutine begin_setup

   !> The matrix, and the options of the preconditioners that are made from it.
   subroutine set_matrix(this, setup, a, block_size, near_null, coordinates, drop_tolerance, &
                         fill_ratio, max_factor_entries, max_factor_work)
      type(invocation), intent(inout) :: this
      type(solver_setup), intent(inout), target :: setup
      type(sinter_csr), intent(in) :: a
      integer, intent(in), optional :: block_size
      type(sinter_tensor), intent(in), optional :: near_null, coordinates
      class(*), intent(in), optional :: drop_tolerance, fill_ratio, max_factor_entries, &
                                        max_factor_work

      call this%join(a%context, "a")
      setup%c%matrix = a%handle
      if (present(block_size)) setup%c%block_size = int(block_size, c_int)
      if (present(near_null)) then
         call this%join(near_null%context, "near_null")
         setup%near_null = as_declared(near_null)
         setup%c%near_null = c_loc(setup%near_null)
      end if
      if (present(coordinates)) then
         call this%join(coordinates%context, "coordinates")
         setup%coordinates = as_declared(coordinates)
         setup%c%coordinates = c_loc(setup%coordinates)
      end if
      call this%read_real(drop_tolerance, "drop_tolerance", setup%c%drop_tolerance)
      call this%read_real(fill_ratio, "fill_ratio", setup%c%fill_ratio)
      call this%read_real(max_factor_entries, "max_factor_entries", setup%c%max_factor_entries)
      call this%read_real(max_factor_work, "max_factor_work", setup%c%max_factor_work)
   end subroutine set_matrix

end module sinter_setups
