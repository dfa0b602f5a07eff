!> A preconditioner on its own, for a solver that the caller writes.
module sinter_preconditioners
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_null_ptr, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: real32, real64
   use sinter_c, only: c_precond_apply, c_precond_create, c_precond_destroy, c_precond_get_info, &
                       c_precond_info, c_precond_info_init, c_precond_refresh
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_matrices, only: sinter_csr
   use sinter_reports, only: convert_hierarchy, converted_factors, sinter_factors, sinter_hierarchy
   use sinter_setups, only: begin_setup, set_matrix, solver_setup
   use sinter_staging, only: allocate_tensor, free_tensor, sinter_describe, stage_in, stage_out
   implicit none
   private
   public :: sinter_precond, sinter_precond_create, sinter_precond_refresh, &
             sinter_precond_get_info, sinter_free

   !> An M that is near the inverse of a matrix. `handle` is C's sinter_precond *.
   type :: sinter_precond
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
   end type sinter_precond

   include "preconditioners_generics.inc"

   interface sinter_precond_apply
      module procedure apply_to_tensors
   end interface sinter_precond_apply

   interface sinter_free
      module procedure free_precond
   end interface sinter_free

contains

   include "preconditioners_procedures.inc"

   subroutine sinter_precond_create(a, m, method, preconditioner, block_size, near_null, &
                                    coordinates, drop_tolerance, fill_ratio, max_factor_entries, &
                                    max_factor_work, stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_precond), intent(inout) :: m
      integer(c_int), intent(in), optional :: method, preconditioner
      integer, intent(in), optional :: block_size
      type(sinter_tensor), intent(in), optional :: near_null, coordinates
      class(*), intent(in), optional :: drop_tolerance, fill_ratio, max_factor_entries, &
                                        max_factor_work
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(solver_setup), target :: setup

      this = invocation("sinter_precond_create")
      call this%expect_unused(c_associated(m%handle), "m")
      call begin_setup(this, setup, method, preconditioner)
      call set_matrix(this, setup, a, block_size, near_null, coordinates, drop_tolerance, &
                      fill_ratio, max_factor_entries, max_factor_work)
      ! Without a matrix, C refuses too, on all ranks.
      if (.not. this%ok()) setup%c%matrix = c_null_ptr
      call this%check(c_precond_create(this%context, setup%c, m%handle))
      if (this%ok()) m%context = this%context
      call this%finish(stat, errmsg)
   end subroutine sinter_precond_create

   subroutine precond_apply(this, m, x, y)
      type(invocation), intent(inout) :: this
      type(sinter_precond), intent(in) :: m
      type(sinter_tensor), intent(in), target :: x, y

      call this%take(x, "x")
      call this%take(y, "y")
      call this%check(c_precond_apply(this%context, m%handle, this%operand(1), this%operand(2)))
   end subroutine precond_apply

   subroutine apply_to_tensors(m, x, y, stat, errmsg)
      type(sinter_precond), intent(in) :: m
      type(sinter_tensor), intent(in) :: x, y
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_precond_apply")
      call this%join(m%context, "m")
      call precond_apply(this, m, x, y)
      call this%finish(stat, errmsg)
   end subroutine apply_to_tensors

   !> Follows new values of the matrix, until which M stays as it was.
   subroutine sinter_precond_refresh(m, stat, errmsg)
      type(sinter_precond), intent(in) :: m
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_precond_refresh")
      call this%join(m%context, "m")
      call this%check(c_precond_refresh(this%context, m%handle))
      call this%finish(stat, errmsg)
   end subroutine sinter_precond_refresh

   subroutine sinter_precond_get_info(m, preconditioner, setup_seconds, hierarchy, factors, stat, &
                                      errmsg)
      type(sinter_precond), intent(in) :: m
      integer(c_int), intent(out), optional :: preconditioner
      real(real64), intent(out), optional :: setup_seconds
      type(sinter_hierarchy), intent(out), optional :: hierarchy
      type(sinter_factors), intent(out), optional :: factors
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_precond_info) :: info

      this = invocation("sinter_precond_get_info")
      call this%join(m%context, "m")
      call this%check(c_precond_info_init(info, c_sizeof(info)))
      call this%check(c_precond_get_info(m%handle, info))
      if (present(preconditioner)) preconditioner = info%preconditioner
      if (present(setup_seconds)) setup_seconds = info%setup_seconds
      if (present(hierarchy)) call convert_hierarchy(info%hierarchy, hierarchy)
      if (present(factors)) factors = converted_factors(info%factors)
      call this%finish(stat, errmsg)
   end subroutine sinter_precond_get_info

   subroutine free_precond(m)
      type(sinter_precond), intent(inout) :: m

      call c_precond_destroy(m%handle)
      m = sinter_precond()
   end subroutine free_precond

end module sinter_preconditioners
