!> Sums, products, extremes and folds, of a whole tensor or along one dimension.
module sinter_reducers
   use, intrinsic :: iso_c_binding, only: c_bool, c_int, c_loc
   use, intrinsic :: iso_fortran_env, only: int16, int32, int64, int8, real32, real64
   use sinter_c, only: c_bitwise_and, c_bitwise_and_along, c_bitwise_or, c_bitwise_or_along, &
                       c_logical_and, c_logical_and_along, c_logical_or, c_logical_or_along, &
                       c_max, c_max_along, c_min, c_min_along, c_product, c_product_along, c_sum, &
                       c_sum_along
   use sinter_constants, only: SINTER_BF16, SINTER_C128, SINTER_C64, SINTER_F16, SINTER_F32, &
                               SINTER_F64, SINTER_I16, SINTER_I32, SINTER_I64, SINTER_I8, SINTER_U8
   use sinter_invocation, only: invocation
   use sinter_layout, only: axis_of, sinter_tensor
   use sinter_text, only: shape_text, type_text
   implicit none
   private
   public :: aim_at_element, take_reduced, take_source

   include "reducers_generics.inc"

contains

   include "reducers_procedures.inc"

   !> The type of a sum or a product.
   pure integer(c_int) function widened(dtype)
      integer(c_int), intent(in) :: dtype

      select case (dtype)
      case (SINTER_F16, SINTER_BF16, SINTER_F32, SINTER_F64)
         widened = SINTER_F64
      case (SINTER_C64, SINTER_C128)
         widened = SINTER_C128
      case default
         widened = SINTER_I64
      end select
   end function widened

   !> `element` is a variable of the type `dtype`, or a tensor with one such element.
   subroutine aim_at_element(this, element, name, dtype)
      type(invocation), intent(inout) :: this
      class(*), intent(inout), target :: element
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: dtype

      select type (element)
      type is (sinter_tensor)
         call this%join(element%context, name)
         call this%expect_type(name, element%dtype(), dtype)
         if (element%size() /= 1) then
            call this%refuse(name//" has the shape "//shape_text(element%shape())// &
                             ", but must have one element")
         end if
         this%result = element%view%data
      type is (integer(int8))
         call this%expect_type(name, SINTER_I8, dtype)
         call this%aim_at_host(c_loc(element))
      type is (integer(int16))
         call this%expect_type(name, SINTER_I16, dtype)
         call this%aim_at_host(c_loc(element))
      type is (integer(int32))
         call this%expect_type(name, SINTER_I32, dtype)
         call this%aim_at_host(c_loc(element))
      type is (integer(int64))
         call this%expect_type(name, SINTER_I64, dtype)
         call this%aim_at_host(c_loc(element))
      type is (real(real32))
         call this%expect_type(name, SINTER_F32, dtype)
         call this%aim_at_host(c_loc(element))
      type is (real(real64))
         call this%expect_type(name, SINTER_F64, dtype)
         call this%aim_at_host(c_loc(element))
      type is (complex(real64))
         call this%expect_type(name, SINTER_C128, dtype)
         call this%aim_at_host(c_loc(element))
      class default
         call this%refuse(name//" must be "//trim(type_text(dtype)))
      end select
   end subroutine aim_at_element

   !> Takes the tensor that is reduced along `dim`, and gives C's number for that dimension.
   subroutine take_source(this, x, dim, axis)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target :: x
      integer, intent(in) :: dim
      integer(c_int), intent(out) :: axis

      call this%take(x, "x")
      call this%expect_dim(dim, x)
      axis = 0
      if (this%ok()) axis = int(axis_of(x, dim) - 1, c_int)
   end subroutine take_source

   !> Takes a result, which has x's shape without dimension `dim`.
   subroutine take_reduced(this, result, name, x, dim)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target :: result
      character(len=*), intent(in) :: name
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: dim
      integer :: other

      call this%take(result, name)
      call this%expect_shape(name, result%shape(), &
                             pack(x%shape(), [(other /= dim, other=1, x%rank())]))
   end subroutine take_reduced

end module sinter_reducers
