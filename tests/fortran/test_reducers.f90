!> The reducers, against sum, maxloc, findloc and their kin.
program test_reducers
   use, intrinsic :: iso_fortran_env, only: int32, int64, int8, real32
   use checks
   use sinter
   implicit none

   ! So few values that there are ties and zeros everywhere.
   integer(int32) :: k(4, 3, 5)
   real(dp) :: a(4, 3, 5)
   type(sinter_tensor) :: integers, reals
   integer :: dim

   call begin_tests()
   a = reshape(random_reals(size(a)), shape(a))
   k = reshape(nint(1.4_dp*random_reals(size(k)), int32), shape(k))
   k(:, 1, 1) = 0
   call sinter_tensor_create(ctx, k, integers)
   call sinter_tensor_create(ctx, a, reals)
   call whole_values()
   call whole_locations()
   do dim = 1, 3
      call values_along(dim)
      call locations_along(dim)
   end do
   call bad_results_are_refused()
   call release([integers, reals])
   call end_tests()

contains

   subroutine whole_values()
      type(sinter_tensor) :: on_device, bits, pairs
      real(dp) :: r(4)
      complex(dp) :: total
      integer(int64) :: wide
      integer(int32) :: narrow(2)
      logical :: truths(2)

      call sinter_sum(reals, r(1))
      call sinter_min(reals, r(2))
      call sinter_max(reals, r(3))
      call sinter_product(reals, r(4))
      call check_close(r(:3), [sum(a), minval(a), maxval(a)], "sum, min and max")
      call check_close(r(4:), [product(a)], "product")
      call sinter_sum(integers, wide)
      call check(wide == sum(k), "an integer sum")
      call sinter_logical_and(integers, truths(1))
      call sinter_logical_or(integers, truths(2))
      call check(all(truths .eqv. [all(k /= 0), any(k /= 0)]), "all and any")
      call sinter_tensor_create(ctx, [14_int32, 7_int32], bits)
      call sinter_bitwise_and(bits, narrow(1))
      call sinter_bitwise_or(bits, narrow(2))
      call check(all(narrow == [iall([14, 7]), iany([14, 7])]), "iall and iany")
      call sinter_tensor_create(ctx, cmplx([1, 2], [3, 4], real32), pairs)
      call sinter_sum(pairs, total)
      call check_close([total], [(3.0_dp, 7.0_dp)], "a complex sum")
      call sinter_tensor_create(ctx, 0.0_dp, on_device)
      call sinter_max(reals, on_device)
      call check_equal(elements(on_device), [maxval(a)], "a maximum in a tensor")
      call release([on_device, bits, pairs])
   end subroutine whole_values

   subroutine whole_locations()
      type(sinter_tensor) :: zeros
      integer :: at(3)
      integer(int64) :: wide_at(3)
      integer(int32) :: most
      real(dp) :: least

      call sinter_max_loc(integers, most, at)
      call check(most == maxval(k) .and. all(at == maxloc(k)), "maxloc, with ties")
      call sinter_min_loc(reals, least, wide_at)
      call check(all(wide_at == minloc(a)), "minloc")
      call check_equal([least], [minval(a)], "minloc's value")
      call sinter_first_nonzero(integers, at)
      call check(all(at == findloc(k /= 0, .true.)), "findloc")
      call sinter_last_nonzero(integers, at)
      call check(all(at == findloc(k /= 0, .true., back=.true.)), "findloc from the back")
      call sinter_tensor_create(ctx, 0*k, zeros)
      call sinter_first_nonzero(zeros, at)
      call check(all(at == 0), "findloc of nothing")
      call sinter_free(zeros)
   end subroutine whole_locations

   subroutine values_along(dim)
      integer, intent(in) :: dim
      type(sinter_tensor) :: values, truths
      integer(int8), allocatable :: bytes(:, :)

      call sinter_tensor_alloc(ctx, SINTER_F64, shape(sum(a, dim)), values)
      call sinter_sum_along(reals, dim, values)
      call check_close(elements(values), [sum(a, dim)], "sum along")
      call sinter_product_along(reals, dim, values)
      call check_close(elements(values), [product(a, dim)], "product along")
      call sinter_min_along(reals, dim, values)
      call check_equal(elements(values), [minval(a, dim)], "minval along")

      bytes = int(sum(k, dim), int8)
      call sinter_tensor_create(ctx, bytes, truths)
      call sinter_logical_and_along(integers, dim, truths)
      call sinter_download(truths, bytes)
      call check(all(bytes == merge(1, 0, all(k /= 0, dim))), "all along")
      call release([values, truths])
   end subroutine values_along

   subroutine locations_along(dim)
      integer, intent(in) :: dim
      type(sinter_tensor) :: values, locations
      integer(int32), allocatable :: most(:, :)
      integer(int64), allocatable :: at(:, :)

      most = sum(k, dim)
      at = int(most, int64)
      call sinter_tensor_create(ctx, most, values)
      call sinter_tensor_create(ctx, at, locations)
      call sinter_max_loc_along(integers, dim, values, locations)
      call sinter_download(values, most)
      call sinter_download(locations, at)
      call check(all(most == maxval(k, dim)) .and. all(at == maxloc(k, dim)), "maxloc along")
      call sinter_last_nonzero_along(integers, dim, locations)
      call sinter_download(locations, at)
      call check(all(at == findloc(k /= 0, .true., dim, back=.true.)), "findloc along")
      call release([values, locations])
   end subroutine locations_along

   subroutine bad_results_are_refused()
      type(sinter_tensor) :: turned
      real(real32) :: narrow
      real(dp) :: least
      integer :: at(2)

      call sinter_sum(reals, narrow, stat, errmsg)
      call check_refused("result is real(real32), but must be real(real64)")
      call sinter_min_loc(reals, least, at, stat, errmsg)
      call check_refused("location has the shape (2), but must have (3)")
      call sinter_tensor_alloc(ctx, SINTER_F64, [5, 4], turned)
      call sinter_sum_along(reals, 2, turned, stat, errmsg)
      call check_refused("result has the shape (5, 4), but must have (4, 5)")
      call sinter_sum_along(reals, 0, turned, stat, errmsg)
      call check_refused("dim is 0")
      call sinter_max(reals, turned, stat, errmsg)
      call check_refused("must have one element")
      call sinter_free(turned)
   end subroutine bad_results_are_refused

end program test_reducers
