!> Allocating and freeing tensors, views of them, and the copy between any two.
module sinter_tensors
   use, intrinsic :: iso_c_binding, only: c_int, c_loc, c_ptr
   use, intrinsic :: iso_fortran_env, only: int32, int64
   use sinter_c, only: c_copy, c_dtype_size, c_reshape_view, c_tensor
   use sinter_constants, only: SINTER_MAX_RANK
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_layout, only: address_after, axis_of, dense, sinter_tensor
   use sinter_staging, only: allocate_tensor, free_tensor
   use sinter_text, only: number_text, shape_text
   implicit none
   private
   public :: sinter_tensor, sinter_free, sinter_section, sinter_select, sinter_permute, sinter_copy

   interface sinter_free
      module procedure free
   end interface sinter_free

   include "tensors_generics.inc"

contains

   include "tensors_procedures.inc"

   subroutine expect_extents(this, extents)
      type(invocation), intent(inout) :: this
      integer(int64), intent(in) :: extents(:)

      if (size(extents) > SINTER_MAX_RANK) then
         call this%refuse("shape has more than "//number_text(int(SINTER_MAX_RANK, int64))// &
                          " extents")
      else if (any(extents < 0)) then
         call this%refuse("shape is "//shape_text(extents)//", which has a negative extent")
      end if
   end subroutine expect_extents

   subroutine free(tensor, stat, errmsg)
      type(sinter_tensor), intent(inout) :: tensor
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_free")
      call free_tensor(this, tensor)
      call this%finish(stat, errmsg)
   end subroutine free

   subroutine expect_subscript(this, name, subscript, extent)
      type(invocation), intent(inout) :: this
      character(len=*), intent(in) :: name
      integer(int64), intent(in) :: subscript, extent

      if (subscript >= 1 .and. subscript <= extent) return
      call this%refuse(name//" is "//number_text(subscript)//", but the bounds are 1:"// &
                       number_text(extent))
   end subroutine expect_subscript

   !> view = x(..., first:last:step, ...), with the triplet in dimension `dim`.
   subroutine sinter_section(x, dim, view, first, last, step, stat, errmsg)
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: dim
      type(sinter_tensor), intent(inout) :: view
      class(*), intent(in), optional :: first, last, step
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      integer(int64) :: from, to, by, extent, length

      this = invocation("sinter_section")
      call this%join(x%context, "x")
      call this%expect_dim(dim, x)
      call this%expect_unused(view%owns_memory, "view")
      extent = 0
      if (this%ok()) extent = x%view%shape(axis_of(x, dim))
      from = 1
      to = extent
      by = 1
      call this%read_integer(first, "first", from)
      call this%read_integer(last, "last", to)
      call this%read_integer(step, "step", by)
      if (by == 0) call this%refuse("step is 0")
      length = 0
      if ((by > 0 .and. from <= to) .or. (by < 0 .and. from >= to)) then
         call expect_subscript(this, "first", from, extent)
         if (this%ok()) length = (max(to, extent - huge(to)) - from)/by + 1
         call expect_subscript(this, "the last subscript", from + (length - 1)*by, extent)
      end if
      if (this%ok()) view = narrowed(x, axis_of(x, dim), from, length, by)
      call this%finish(stat, errmsg)
   end subroutine sinter_section

   !> view = x(..., subscript, ...), which lacks dimension `dim`.
   subroutine sinter_select(x, dim, subscript, view, stat, errmsg)
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: dim
      class(*), intent(in) :: subscript
      type(sinter_tensor), intent(inout) :: view
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      integer(int64) :: at
      integer :: axis

      this = invocation("sinter_select")
      call this%join(x%context, "x")
      call this%expect_dim(dim, x)
      call this%expect_unused(view%owns_memory, "view")
      call this%read_integer(subscript, "subscript", at)
      if (this%ok()) call expect_subscript(this, "subscript", at, x%view%shape(axis_of(x, dim)))
      if (this%ok()) then
         axis = axis_of(x, dim)
         view = narrowed(x, axis, at, 1_int64, 1_int64)
         view%view%shape(axis:) = eoshift(view%view%shape(axis:), 1)
         view%view%strides(axis:) = eoshift(view%view%strides(axis:), 1)
         view%view%rank = view%view%rank - 1_c_int
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_select

   function narrowed(x, axis, first, length, step) result(view)
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: axis
      integer(int64), intent(in) :: first, length, step
      type(sinter_tensor) :: view

      view = sinter_tensor(x%context, x%view)
      view%view%shape(axis) = length
      if (length > 1) view%view%strides(axis) = step*x%view%strides(axis)
      if (view%size() > 0) view%view%data = address_after(x, (first - 1)*x%view%strides(axis))
   end function narrowed

   !> Dimension i of the view is dimension order(i) of x, so [2, 1] transposes a matrix.
   subroutine sinter_permute(x, order, view, stat, errmsg)
      type(sinter_tensor), intent(in) :: x
      integer, intent(in) :: order(:)
      type(sinter_tensor), intent(inout) :: view
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_tensor) :: permuted
      integer :: axes(size(order)), dim

      this = invocation("sinter_permute")
      call this%join(x%context, "x")
      call this%expect_unused(view%owns_memory, "view")
      if (size(order) /= x%rank() .or. .not. all([(any(order == dim), dim=1, x%rank())])) then
         call this%refuse("order is "//shape_text(int(order, int64))// &
                          ", but must have each of 1 to "//number_text(int(x%rank(), int64))// &
                          " once")
      end if
      if (this%ok()) then
         axes = [(axis_of(x, order(dim)), dim=size(order), 1, -1)]
         permuted = x%view
         permuted%shape(:size(axes)) = x%view%shape(axes)
         permuted%strides(:size(axes)) = x%view%strides(axes)
         view = sinter_tensor(x%context, permuted)
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_permute

   !> to = from, with a conversion if their types differ. They may overlap.
   subroutine sinter_copy(from, to, stat, errmsg)
      type(sinter_tensor), intent(in), target :: from, to
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_copy")
      call this%take(from, "from")
      call this%take(to, "to")
      call this%expect_shape("to", to%shape(), from%shape())
      call this%check(c_copy(this%context, this%operand(1), this%operand(2)))
      call this%finish(stat, errmsg)
   end subroutine sinter_copy

end module sinter_tensors
