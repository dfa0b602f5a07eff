!> Transfers, views and handles.
program test_tensors
   use, intrinsic :: iso_fortran_env, only: int16, int32, int64, int8, real32
   use checks
   use sinter
   implicit none

   type :: particle
      real(dp) :: mass, charge
      complex(dp) :: phase
      real(dp) :: age
   end type particle

   call begin_tests()
   call contexts_take_padded_strings()
   call every_type_returns()
   call every_rank_returns()
   call sections_of_arrays_transfer()
   call unlike_arrays_are_refused()
   call views_are_sections()
   call bad_views_are_refused()
   call handles_are_freed_in_any_order()
   if (device /= "cuda") call wrapped_arrays_are_shared()
   call end_tests()

contains

   subroutine contexts_take_padded_strings()
      type(sinter_context) :: other
      character(len=30) :: padded
      character(len=12) :: short

      padded = "cpu:2"
      errmsg = "untouched"
      call sinter_context_create(other, padded, stat, errmsg)
      call check(stat == SINTER_OK .and. errmsg == "untouched", "success leaves errmsg")
      call check(other%device() == "cpu:2", "the device's name")
      call check(index(other%name(), "2 threads") > 0, "the name for people")
      call sinter_context_create(other, "cpu", stat, errmsg)
      call check_refused("ctx is in use")
      call sinter_set_stream(other, other%stream() + 1, stat, errmsg)
      call check_refused("sinter_set_stream")
      call sinter_set_stream(ctx, ctx%stream())
      call sinter_free(other)
      call sinter_context_create(other, "abacus", stat, short)
      call check(short == "sinter_conte", "a short errmsg is cut")
      call check(index(sinter_last_error(), "abacus") > 0, "the last error is whole")
      call check(sinter_status_name(stat) == "SINTER_INVALID_ARGUMENT", "the status's name")
   end subroutine contexts_take_padded_strings

   !> A conversion on the device shows that each arrived as the type that it is.
   subroutine every_type_returns()
      type(sinter_tensor) :: t(8), wide
      complex(dp) :: back(2)
      integer(int16) :: shorts(2)
      integer :: i

      call sinter_tensor_create(ctx, [-3_int8, 5_int8], t(1))
      call sinter_tensor_create(ctx, [-3_int16, 5_int16], t(2))
      call sinter_tensor_create(ctx, [-3_int32, 5_int32], t(3))
      call sinter_tensor_create(ctx, [-3_int64, 5_int64], t(4))
      call sinter_tensor_create(ctx, [-3.0_real32, 5.0_real32], t(5))
      call sinter_tensor_create(ctx, [-3.0_dp, 5.0_dp], t(6))
      call sinter_tensor_create(ctx, cmplx([-3, 5], kind=real32), t(7))
      call sinter_tensor_create(ctx, cmplx([-3, 5], kind=dp), t(8))
      call sinter_tensor_alloc(ctx, SINTER_C128, [2_int64], wide)
      do i = 1, size(t)
         call sinter_fill(0, wide)
         call sinter_copy(t(i), wide)
         call sinter_download(wide, back)
         call check_close(back, cmplx([-3, 5], kind=dp), "a type converts")
      end do
      call sinter_download(t(2), shorts)
      call check(all(shorts == [-3, 5]), "integer(int16) returns")
      call release([t, wide])
   end subroutine every_type_returns

   subroutine every_rank_returns()
      type(sinter_tensor) :: scalar, seven, empty
      real(dp) :: a(2, 3, 1, 2, 2, 3, 2), back(2, 3, 1, 2, 2, 3, 2), nothing(3, 0)

      a = reshape(random_reals(size(a)), shape(a))
      call sinter_tensor_create(ctx, 2.5_dp, scalar)
      call sinter_tensor_create(ctx, a, seven)
      call sinter_tensor_create(ctx, nothing, empty)
      call sinter_download(seven, back)
      call sinter_download(empty, nothing)
      call check_equal([back], [a], "rank 7 returns")
      call check_equal(elements(scalar), [2.5_dp], "a scalar returns")
      call check(all(seven%shape() == shape(a)) .and. seven%size() == size(a), &
                 "the shape is as declared")
      call check(all(empty%shape() == [3, 0]) .and. scalar%rank() == 0, "empty and scalar shapes")
      call release([scalar, seven, empty])
   end subroutine every_rank_returns

   subroutine sections_of_arrays_transfer()
      type(sinter_tensor) :: t, masses
      real(dp) :: a(7, 6), b(7, 6), expected(7, 6)
      type(particle) :: particles(3)

      a = reshape(random_reals(size(a)), shape(a))
      b = 0
      expected = 0
      call sinter_tensor_create(ctx, a(7:1:-3, 2::2), t)
      call sinter_download(t, b(2:6:2, 3:1:-1))
      expected(2:6:2, 3:1:-1) = a(7:1:-3, 2::2)
      call check_equal([b], [expected], "only the section is written")
      call sinter_upload(transpose(a(:3, :3)), t)
      call check_equal(elements(t), [transpose(a(:3, :3))], "an expression uploads")

      particles = particle(0, -1, (0, 0), 0)
      particles%mass = [1, 2, 3]
      call sinter_tensor_create(ctx, particles%mass, masses)
      call sinter_download(masses, particles%age)
      call check_equal([particles%age, particles%charge], real([1, 2, 3, -1, -1, -1], dp), &
                       "components")
      call sinter_download(masses, particles%phase%im)
      call check_close(particles%phase, cmplx(0, [1, 2, 3], dp), "imaginary parts")
      call release([t, masses])
   end subroutine sections_of_arrays_transfer

   subroutine unlike_arrays_are_refused()
      type(sinter_tensor) :: t, unmade
      real(dp) :: a(2, 3), turned(3, 4)
      real(real32) :: narrow(2, 3)

      a = 1
      turned = 7
      narrow = 7
      call sinter_tensor_create(ctx, a, t)
      call sinter_download(t, turned(:, ::2), stat, errmsg)
      call check_refused("sinter_download: array has the shape (3, 2), but must have (2, 3)")
      call check_equal([turned], spread(7.0_dp, 1, 12), "a refused download leaves the section")
      call sinter_download(t, narrow, stat, errmsg)
      call check_refused("array is real(real32), but must be real(real64)")
      call sinter_upload(turned(:, 1), t, stat, errmsg)
      call check_refused("array has the shape (3), but must have (2, 3)")
      call sinter_upload(2.0_dp, t, stat, errmsg)
      call check_refused("array has the shape ()")
      call sinter_upload(a, unmade, stat, errmsg)
      call check_refused("tensor has not been created")
      call sinter_tensor_create(ctx, turned, t, stat, errmsg)
      call check_refused("tensor is in use")
      call sinter_tensor_alloc(ctx, SINTER_F64, [2, -1], unmade, stat, errmsg)
      call check_refused("shape is (2, -1)")
      call check_equal(elements(t), [a], "refusals leave the tensor")
      call sinter_free(t)
   end subroutine unlike_arrays_are_refused

   subroutine views_are_sections()
      type(sinter_tensor) :: t, view
      real(dp) :: a(4, 5, 3)
      integer :: first, last, step

      a = reshape(random_reals(size(a)), shape(a))
      call sinter_tensor_create(ctx, a, t)
      do first = 1, 5
         do last = 1, 5
            do step = -3, 3
               if (step == 0) cycle
               call sinter_section(t, 2, view, first, last, step)
               call check_equal(elements(view), [a(:, first:last:step, :)], "a triplet")
            end do
         end do
      end do
      call sinter_section(t, 1, view, first=3_int64)
      call check_equal(elements(view), [a(3:, :, :)], "an open triplet")
      call sinter_select(t, 2, 4, view)
      call check(all(view%shape() == [4, 3]), "a subscript drops its dimension")
      call check_equal(elements(view), [a(:, 4, :)], "a subscript")
      call sinter_permute(t, [3, 1, 2], view)
      call check_equal(elements(view), [reshape(a, [3, 4, 5], order=[2, 3, 1])], "a permutation")
      call sinter_reshape(t, [10, 6], view)
      call check(all(view%shape() == [10, 6]), "the new shape")
      call check_equal(elements(view), [a], "reshape keeps the order")
      call sinter_tensor_at(ctx, t%view%data, SINTER_F64, [4, 5], view)
      call check_equal(elements(view), [a(:, :, 1)], "a view at an address")
      call sinter_free(view)
      call check_equal(elements(t), [a], "freeing a view leaves its tensor")
      call sinter_free(t)
   end subroutine views_are_sections

   subroutine bad_views_are_refused()
      type(sinter_tensor) :: t, view

      call sinter_tensor_alloc(ctx, SINTER_F32, [4, 5], t)
      call sinter_section(t, 3, view, stat=stat, errmsg=errmsg)
      call check_refused("dim is 3, but x has the shape (4, 5)")
      call sinter_section(t, 1, view, 0, stat=stat, errmsg=errmsg)
      call check_refused("first is 0, but the bounds are 1:4")
      call sinter_section(t, 1, view, 1, 6, 2, stat, errmsg)
      call check_refused("the last subscript is 5")
      call sinter_section(t, 1, view, step=0, stat=stat, errmsg=errmsg)
      call check_refused("step is 0")
      call sinter_select(t, 2, 1.0, view, stat, errmsg)
      call check_refused("subscript must be an integer")
      call sinter_permute(t, [1, 1], view, stat, errmsg)
      call check_refused("order is (1, 1)")
      call sinter_reshape(t, [3, 7], view, stat, errmsg)
      call check_refused("whose size is not that of (3, 7)")
      call sinter_free(t)
   end subroutine bad_views_are_refused

   subroutine handles_are_freed_in_any_order()
      type(sinter_context) :: other
      type(sinter_tensor) :: x, y
      real(dp) :: norm

      call sinter_context_create(other, device)
      call sinter_tensor_create(other, [3.0_dp, 4.0_dp], x)
      call sinter_tensor_create(ctx, [3.0_dp, 4.0_dp], y)
      call sinter_dot(x, y, norm, stat, errmsg)
      call check_refused("y belongs to another context")
      call sinter_free(other)
      call sinter_free(other)
      call sinter_norm2(x, norm)
      call check_equal([norm], [5.0_dp], "a tensor outlives its context's handle")
      call sinter_free(x)
      call sinter_free(x)
      call sinter_norm2(x, norm, stat, errmsg)
      call check_refused("x has not been created, or has been freed")
      call sinter_free(y)
   end subroutine handles_are_freed_in_any_order

   subroutine wrapped_arrays_are_shared()
      type(sinter_tensor) :: t, row
      real(dp), target :: a(0:6, 6)
      real(dp) :: expected(0:6, 6)
      real(dp), pointer, contiguous :: nowhere(:)

      a = reshape(random_reals(size(a)), shape(a))
      expected = a
      expected(2, 2:4) = 2*a(2, 2:4)
      call sinter_tensor_wrap(ctx, a(:, 2:4), t)
      call sinter_select(t, 1, 3, row)
      call sinter_scale(2, row)
      call check_equal([a], [expected], "a wrapped array is the array itself")
      nowhere => null()
      call sinter_tensor_wrap(ctx, nowhere, t, stat, errmsg)
      call check_refused("not allocated or associated")
   end subroutine wrapped_arrays_are_shared

end program test_tensors
