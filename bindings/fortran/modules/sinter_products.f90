!> y = A x for a sparse matrix, on tensors or on native arrays.
module sinter_products
   use, intrinsic :: iso_c_binding, only: c_loc
   use, intrinsic :: iso_fortran_env, only: real32, real64
   use sinter_c, only: c_csr_multiply, c_csr_multiply_dot
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_matrices, only: sinter_csr
   use sinter_staging, only: allocate_tensor, free_tensor, sinter_describe, stage_in, stage_out
   implicit none
   private
   public :: sinter_csr_multiply_dot

   include "products_generics.inc"

   interface sinter_csr_multiply
      module procedure multiply_tensors
   end interface sinter_csr_multiply

   interface sinter_csr_multiply_dot
      module procedure multiply_dot_to_host, multiply_dot_to_device
   end interface sinter_csr_multiply_dot

contains

   include "products_procedures.inc"

   subroutine csr_multiply(this, a, x, y)
      type(invocation), intent(inout) :: this
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in), target :: x, y

      call this%take(x, "x")
      call this%take(y, "y")
      call this%check(c_csr_multiply(this%context, a%handle, this%operand(1), this%operand(2)))
   end subroutine csr_multiply

   subroutine multiply_tensors(a, x, y, stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in) :: x, y
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_csr_multiply")
      call this%join(a%context, "a")
      call csr_multiply(this, a, x, y)
      call this%finish(stat, errmsg)
   end subroutine multiply_tensors

   subroutine multiply_dot(this, a, x, y)
      type(invocation), intent(inout) :: this
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in), target :: x, y

      call this%take(x, "x")
      call this%take(y, "y")
      call this%check(c_csr_multiply_dot(this%context, a%handle, this%operand(1), this%operand(2), &
                                         this%result))
   end subroutine multiply_dot

   subroutine multiply_dot_to_host(a, x, y, result, stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in) :: x, y
      complex(real64), intent(out), target :: result
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_csr_multiply_dot")
      call this%join(a%context, "a")
      call this%aim_at_host(c_loc(result))
      call multiply_dot(this, a, x, y)
      call this%finish(stat, errmsg)
   end subroutine multiply_dot_to_host

   subroutine multiply_dot_to_device(a, x, y, result, stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in) :: x, y, result
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_csr_multiply_dot")
      call this%join(a%context, "a")
      call this%aim_at_device(result, 2)
      call multiply_dot(this, a, x, y)
      call this%finish(stat, errmsg)
   end subroutine multiply_dot_to_device

end module sinter_products
