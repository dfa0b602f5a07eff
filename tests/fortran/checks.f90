!> What the Fortran tests share: their device, their assertions, and seeded data.
module checks
   use, intrinsic :: iso_fortran_env, only: error_unit, int64, real64
   use sinter, only: SINTER_INVALID_ARGUMENT, sinter_context, sinter_context_create, &
                     sinter_download, sinter_free, sinter_tensor
   implicit none
   private
   public :: dp, ctx, device, stat, errmsg, begin_tests, end_tests, skip_without_gpu, &
             check, check_close, check_equal, check_failed, check_refused, elements, random_reals, &
             random_complexes, release

   integer, parameter :: dp = real64
   type(sinter_context) :: ctx
   character(len=16) :: device
   integer :: stat
   character(len=400) :: errmsg = ""
   integer :: check_count = 0, failure_count = 0
   integer(int64) :: seed = 1

   interface check_close
      module procedure close_reals, close_complexes
   end interface check_close

contains

   !> The first argument names the device.
   subroutine skip_without_gpu()
      character(len=1) :: required

      call get_command_argument(1, device)
      call sinter_context_create(ctx, device, stat, errmsg)
      call sinter_free(ctx)
      call get_environment_variable("SINTER_REQUIRE_GPU", required)
      if (stat == 0 .or. device /= "cuda" .or. required == "1") return
      print "(2a)", "SKIPPED: ", trim(errmsg)
      stop
   end subroutine skip_without_gpu

   subroutine begin_tests()
      call skip_without_gpu()
      call sinter_context_create(ctx, device)
   end subroutine begin_tests

   subroutine end_tests()
      call check(ctx%bytes_in_use() == 0, "nothing has leaked")
      call sinter_free(ctx)
      print "(i0, a, i0, a)", check_count, " checks, ", failure_count, " failures"
      if (failure_count > 0) error stop 1
   end subroutine end_tests

   subroutine check(holds, what)
      logical, intent(in) :: holds
      character(len=*), intent(in) :: what

      check_count = check_count + 1
      if (holds) return
      failure_count = failure_count + 1
      write (error_unit, "(2a)") "FAILED: ", what
   end subroutine check

   subroutine close_reals(actual, expected, what, tolerance)
      real(dp), intent(in) :: actual(:), expected(:)
      character(len=*), intent(in) :: what
      real(dp), intent(in), optional :: tolerance

      call close_complexes(cmplx(actual, kind=dp), cmplx(expected, kind=dp), what, tolerance)
   end subroutine close_reals

   !> The tolerance is relative to the largest expected element.
   subroutine close_complexes(actual, expected, what, tolerance)
      complex(dp), intent(in) :: actual(:), expected(:)
      character(len=*), intent(in) :: what
      real(dp), intent(in), optional :: tolerance
      real(dp) :: bound

      bound = 1.0e-12_dp
      if (present(tolerance)) bound = tolerance
      if (size(actual) /= size(expected)) then
         call check(.false., what//" has the wrong size")
      else
         call check(all(abs(actual - expected) <= bound*maxval(abs(expected))), what)
      end if
   end subroutine close_complexes

   subroutine check_equal(actual, expected, what)
      real(dp), intent(in) :: actual(:), expected(:)
      character(len=*), intent(in) :: what

      call check_close(actual, expected, what, 0.0_dp)
   end subroutine check_equal

   !> The latest call that was given `stat` and `errmsg` has failed so.
   subroutine check_failed(status, cause)
      integer, intent(in) :: status
      character(len=*), intent(in) :: cause

      call check(stat == status .and. index(errmsg, cause) > 0, "'"//cause//"' is in '"// &
                 trim(errmsg)//"'")
      errmsg = ""
   end subroutine check_failed

   subroutine check_refused(cause)
      character(len=*), intent(in) :: cause

      call check_failed(SINTER_INVALID_ARGUMENT, cause)
   end subroutine check_refused

   !> Those of a real(dp) tensor of up to three dimensions, in array element order.
   function elements(tensor) result(list)
      type(sinter_tensor), intent(in) :: tensor
      real(dp), allocatable :: list(:), array(:, :, :)
      integer(int64) :: extents(3)

      extents = 1
      extents(:tensor%rank()) = tensor%shape()
      allocate (array(extents(1), extents(2), extents(3)))
      select case (tensor%rank())
      case (0)
         call sinter_download(tensor, array(1, 1, 1))
      case (1)
         call sinter_download(tensor, array(:, 1, 1))
      case (2)
         call sinter_download(tensor, array(:, :, 1))
      case default
         call sinter_download(tensor, array)
      end select
      list = [array]
   end function elements

   !> Between -1 and 1, and the same with every compiler.
   function random_reals(count) result(numbers)
      integer, intent(in) :: count
      real(dp) :: numbers(count)
      integer(int64), parameter :: modulus = 2147483647_int64
      integer :: i

      do i = 1, count
         seed = mod(48271*seed, modulus)
         numbers(i) = 2*real(seed, dp)/real(modulus, dp) - 1
      end do
   end function random_reals

   function random_complexes(count) result(numbers)
      integer, intent(in) :: count
      complex(dp) :: numbers(count)
      real(dp) :: parts(2*count)

      parts = random_reals(2*count)
      numbers = cmplx(parts(::2), parts(2::2), dp)
   end function random_complexes

   !> Frees tensors through copies of their handles.
   subroutine release(tensors)
      type(sinter_tensor), intent(in) :: tensors(:)
      type(sinter_tensor) :: copy
      integer :: i

      do i = 1, size(tensors)
         copy = tensors(i)
         call sinter_free(copy)
      end do
   end subroutine release

end module checks
