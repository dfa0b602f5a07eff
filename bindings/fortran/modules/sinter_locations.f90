!> The reducers that say where an element is. As with maxloc and findloc, subscripts count from 1,
!> a tie goes to the first in array element order, and 0 means that there is none.
module sinter_locations
   use, intrinsic :: iso_c_binding, only: c_int, c_loc
   use, intrinsic :: iso_fortran_env, only: int32, int64
   use sinter_c, only: c_first_nonzero, c_first_nonzero_along, c_last_nonzero, &
                       c_last_nonzero_along, c_max_loc, c_max_loc_along, c_min_loc, &
                       c_min_loc_along, c_product_along, c_sum_along
   use sinter_constants, only: SINTER_I64
   use sinter_invocation, only: invocation
   use sinter_layout, only: address_after, dense, sinter_tensor
   use sinter_reducers, only: aim_at_element, take_reduced, take_source
   use sinter_staging, only: allocate_tensor, free_tensor
   use sinter_text, only: shape_text
   implicit none
   private

   include "locations_generics.inc"

contains

   include "locations_procedures.inc"

   subroutine take_searched(this, x, subscript_count)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target :: x
      integer, intent(in) :: subscript_count

      call this%take(x, "x")
      call this%expect_shape("location", [int(subscript_count, int64)], [int(x%rank(), int64)])
      call this%expect_not_recording("the result")
   end subroutine take_searched

   !> Turns C's position into subscripts. On ranks, the last one runs on from rank to rank.
   subroutine find_subscripts(this, x, position, largest, subscripts)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: x
      integer(int64), intent(in) :: position, largest
      integer(int64), intent(out) :: subscripts(:)
      integer(int64) :: extents(x%view%rank), rest
      integer :: dim

      subscripts = 0
      if (.not. this%ok()) return
      if (position < 0 .or. x%rank() == 0) return
      extents = max(x%shape(), 1_int64)
      rest = position
      do dim = 1, x%rank() - 1
         subscripts(dim) = mod(rest, extents(dim)) + 1
         rest = rest/extents(dim)
      end do
      subscripts(x%rank()) = rest + 1
      if (any(subscripts > largest)) then
         call this%refuse("the location "//shape_text(subscripts)//" needs integer(int64)")
      end if
   end subroutine find_subscripts

   !> `terms` is two arrays of location's shape. The first, `offsets`, takes C's answer.
   subroutine allocate_terms(this, location, terms, offsets)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: location
      type(sinter_tensor), intent(out) :: terms, offsets

      call this%expect_type("location", location%dtype(), SINTER_I64)
      call allocate_tensor(this, SINTER_I64, [location%shape(), 2_int64], terms)
      offsets = dense(SINTER_I64, location%shape())
      offsets%view%data = terms%view%data
   end subroutine allocate_terms

   !> location = offsets + 1, on the device and without a wait. Only the reducers compute with
   !> integers, so the second term's ones are products of nothing.
   subroutine count_from_one(this, terms, location)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(inout), target :: terms
      type(sinter_tensor), intent(in), target :: location
      type(sinter_tensor), target :: nothing, ones
      integer(c_int), target :: last_dimension

      last_dimension = 0
      if (this%ok()) then
         nothing = dense(SINTER_I64, [location%shape(), 0_int64])
         ones = dense(SINTER_I64, location%shape())
         ones%view%data = address_after(terms, location%size())
         call this%check(c_product_along(this%context, 1_c_int, c_loc(last_dimension), &
                                         c_loc(nothing%view), c_loc(ones%view)))
      end if
      if (this%ok()) then
         call this%check(c_sum_along(this%context, 1_c_int, c_loc(last_dimension), &
                                     c_loc(terms%view), c_loc(location%view)))
      end if
      call free_tensor(this, terms)
   end subroutine count_from_one

end module sinter_locations
