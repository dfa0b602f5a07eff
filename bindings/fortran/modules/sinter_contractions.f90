!> Contraction and einsum. An operand's first label belongs to its first dimension.
module sinter_contractions
   use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
   use, intrinsic :: iso_fortran_env, only: real64
   use sinter_c, only: c_contract, c_einsum, c_real, c_scalar, c_tensor
   use sinter_invocation, only: invocation
   use sinter_layout, only: as_declared, sinter_tensor
   use sinter_scalars, only: take_scalar
   use sinter_text, only: to_c
   implicit none
   private
   public :: sinter_contract, sinter_einsum, network, take_coefficients, take_network, take_pair

   !> C's views of the inputs and then of the output. A variable of this type must be a target.
   type :: network
      integer(c_int) :: count
      type(c_tensor), allocatable :: views(:)
      type(c_ptr), allocatable :: addresses(:)
      type(c_ptr) :: output
   end type network

contains

   subroutine take_coefficients(this, alpha_value, beta_value, alpha, beta)
      type(invocation), intent(inout) :: this
      type(c_scalar), intent(out) :: alpha_value, beta_value
      class(*), intent(in), optional :: alpha, beta

      alpha_value = c_real(1.0_real64)
      beta_value = c_real(0.0_real64)
      call take_scalar(this, alpha, "alpha", alpha_value)
      call take_scalar(this, beta, "beta", beta_value)
   end subroutine take_coefficients

   subroutine take_pair(this, a, b, c, views)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: a, b, c
      type(c_tensor), intent(out) :: views(3)

      call this%join(a%context, "a")
      call this%join(b%context, "b")
      call this%join(c%context, "c")
      views = as_declared([a, b, c])
   end subroutine take_pair

   subroutine take_network(this, inputs, output, operands)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: inputs(:), output
      type(network), intent(out), target :: operands
      integer :: i

      operands%count = size(inputs, kind=c_int)
      allocate (operands%views(size(inputs) + 1), operands%addresses(size(inputs) + 1))
      operands%views(:) = as_declared([inputs, output])
      do i = 1, size(inputs)
         call this%join(inputs(i)%context, "an input")
         operands%addresses(i) = c_loc(operands%views(i))
      end do
      call this%join(output%context, "output")
      operands%output = c_loc(operands%views(size(inputs) + 1))
   end subroutine take_network

   !> c = alpha einsum(spec, a, b) + beta c, where alpha is 1 and beta is 0 by default.
   subroutine sinter_contract(spec, a, b, c, alpha, beta, stat, errmsg)
      character(len=*), intent(in) :: spec
      type(sinter_tensor), intent(in) :: a, b, c
      class(*), intent(in), optional :: alpha, beta
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_scalar) :: alpha_value, beta_value
      type(c_tensor), target :: views(3)

      this = invocation("sinter_contract")
      call take_pair(this, a, b, c, views)
      call take_coefficients(this, alpha_value, beta_value, alpha, beta)
      if (this%ok()) then
         call this%check(c_contract(this%context, to_c(spec), alpha_value, c_loc(views(1)), &
                                    c_loc(views(2)), beta_value, c_loc(views(3))))
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_contract

   !> output = alpha einsum(spec, inputs) + beta output, with the same defaults.
   subroutine sinter_einsum(spec, inputs, output, alpha, beta, stat, errmsg)
      character(len=*), intent(in) :: spec
      type(sinter_tensor), intent(in) :: inputs(:), output
      class(*), intent(in), optional :: alpha, beta
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_scalar) :: alpha_value, beta_value
      type(network), target :: operands

      this = invocation("sinter_einsum")
      call take_network(this, inputs, output, operands)
      call take_coefficients(this, alpha_value, beta_value, alpha, beta)
      if (this%ok()) then
         call this%check(c_einsum(this%context, to_c(spec), alpha_value, operands%count, &
                                  c_loc(operands%addresses), beta_value, operands%output))
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_einsum

end module sinter_contractions
