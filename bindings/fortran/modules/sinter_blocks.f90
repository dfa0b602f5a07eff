!> Dots and updates over blocks of vectors. Entry (i, j) of a matrix belongs to x(i) and y(j).
module sinter_blocks
   use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: int64, real64
   use sinter_c, only: c_block_axpy, c_block_caxpy, c_block_cdot, c_block_dot, c_copy, c_scalar, &
                       c_tensor
   use sinter_constants, only: SINTER_C128, SINTER_F64
   use sinter_invocation, only: invocation
   use sinter_layout, only: is_dense, sinter_tensor, transposed
   use sinter_scalars, only: take_scalar
   use sinter_staging, only: allocate_tensor, free_tensor
   implicit none
   private

   !> C's arrays of views: first x's and then y's, and one more, so that each has an address.
   type :: block_operands
      integer(c_int) :: nx, ny
      type(c_tensor), allocatable :: views(:)
   end type block_operands

   include "blocks_generics.inc"

contains

   include "blocks_procedures.inc"

   subroutine take_blocks(this, x, y, name, extents, operands)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: x(:), y(:)
      character(len=*), intent(in) :: name
      integer(int64), intent(in) :: extents(:)
      type(block_operands), intent(out) :: operands
      type(sinter_tensor), allocatable :: vectors(:)
      integer :: i

      operands%nx = size(x, kind=c_int)
      operands%ny = size(y, kind=c_int)
      allocate (vectors, source=[x, y])
      allocate (operands%views(size(vectors) + 1))
      do i = 1, size(vectors)
         call this%join(vectors(i)%context, "a vector")
         call this%expect_shape("a vector", vectors(i)%shape(), vectors(1)%shape())
         operands%views(i) = vectors(i)%view
      end do
      call this%expect_shape(name, extents, [size(x, kind=int64), size(y, kind=int64)])
   end subroutine take_blocks

   !> The address of the views from number `first` on, or NULL after a failure.
   type(c_ptr) function views_from(this, operands, first)
      type(invocation), intent(in) :: this
      type(block_operands), intent(in), target :: operands
      integer(c_int), intent(in) :: first

      views_from = c_null_ptr
      if (this%ok()) views_from = c_loc(operands%views(first))
   end function views_from

   !> C wants the matrix row by row. `by_rows` is its transpose if that is contiguous, as it is for
   !> one row or column, and otherwise a new tensor of that shape.
   subroutine lay_out_by_rows(this, matrix, name, dtype, by_rows)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: matrix
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: dtype
      type(sinter_tensor), intent(out) :: by_rows
      type(sinter_tensor) :: transpose

      call this%join(matrix%context, name)
      call this%expect_type(name, matrix%dtype(), dtype)
      transpose = transposed(matrix)
      if (is_dense(transpose)) then
         by_rows = transpose
      else
         call allocate_tensor(this, dtype, transpose%shape(), by_rows)
      end if
   end subroutine lay_out_by_rows

   subroutine copy(this, from, to)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target :: from, to

      if (this%ok()) call this%check(c_copy(this%context, c_loc(from%view), c_loc(to%view)))
   end subroutine copy

end module sinter_blocks
