!> The tensor type, and how its Fortran shape relates to C's.
!>
!> A tensor's C view lists the dimensions from the last to the first. C's row-major order is then
!> Fortran's array element order, so Sinter sees a whole array as contiguous and counts positions
!> as Fortran does.
module sinter_layout
   use, intrinsic :: iso_c_binding, only: c_int, c_intptr_t, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_dtype_size, c_tensor
   implicit none
   private
   public :: sinter_tensor, address_after, as_declared, axis_of, dense, is_dense, transposed

   !> An array in a context's memory. Assignment copies the handle, and not the elements.
   type :: sinter_tensor
      type(c_ptr) :: context = c_null_ptr
      type(c_tensor) :: view = c_tensor(c_null_ptr, 0, 0, 0, 0)
      logical :: owns_memory = .false.
   contains
      procedure :: dtype => tensor_dtype
      procedure :: rank => tensor_rank
      procedure :: shape => tensor_shape
      procedure :: size => tensor_size
   end type sinter_tensor

contains

   pure integer(c_int) function tensor_dtype(x)
      class(sinter_tensor), intent(in) :: x

      tensor_dtype = x%view%dtype
   end function tensor_dtype

   pure integer function tensor_rank(x)
      class(sinter_tensor), intent(in) :: x

      tensor_rank = x%view%rank
   end function tensor_rank

   pure function tensor_shape(x) result(extents)
      class(sinter_tensor), intent(in) :: x
      integer(int64) :: extents(x%view%rank)

      extents = x%view%shape(x%view%rank:1:-1)
   end function tensor_shape

   !> 0 if the tensor has not been made.
   pure integer(int64) function tensor_size(x)
      class(sinter_tensor), intent(in) :: x

      tensor_size = merge(0_int64, product(x%view%shape(:x%view%rank)), x%view%dtype == 0)
   end function tensor_size

   !> Where dimension `dim` is in view%shape and view%strides.
   pure integer function axis_of(x, dim)
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: dim

      axis_of = x%view%rank + 1 - dim
   end function axis_of

   !> The layout of a contiguous array, with no data and no context yet.
   pure function dense(dtype, extents) result(x)
      integer(c_int), intent(in) :: dtype
      integer(int64), intent(in) :: extents(:)
      type(sinter_tensor) :: x
      integer :: dim

      x%view%dtype = dtype
      x%view%rank = size(extents, kind=c_int)
      do dim = 1, size(extents)
         x%view%shape(axis_of(x, dim)) = extents(dim)
         x%view%strides(axis_of(x, dim)) = product(extents(:dim - 1))
      end do
   end function dense

   elemental logical function is_dense(x)
      type(sinter_tensor), intent(in) :: x
      type(sinter_tensor) :: packed

      packed = dense(x%view%dtype, x%shape())
      is_dense = x%size() == 0 .or. &
                 all(x%view%strides == packed%view%strides .or. packed%view%shape <= 1)
   end function is_dense

   !> A view with the dimensions in the opposite order.
   pure function transposed(x) result(view)
      type(sinter_tensor), intent(in) :: x
      type(sinter_tensor) :: view

      view%context = x%context
      view%view = as_declared(x)
   end function transposed

   !> The C view whose axis 0 is the first dimension, for calls in which the order matters.
   elemental function as_declared(x) result(view)
      type(sinter_tensor), intent(in) :: x
      type(c_tensor) :: view

      view = x%view
      view%shape(:view%rank) = x%view%shape(view%rank:1:-1)
      view%strides(:view%rank) = x%view%strides(view%rank:1:-1)
   end function as_declared

   type(c_ptr) function address_after(x, elements)
      type(sinter_tensor), intent(in) :: x
      integer(int64), intent(in) :: elements

      address_after = transfer(transfer(x%view%data, 0_c_intptr_t) + &
                               elements*c_dtype_size(x%view%dtype), c_null_ptr)
   end function address_after

end module sinter_layout
