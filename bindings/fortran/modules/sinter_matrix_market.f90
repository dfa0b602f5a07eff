!> Matrix Market files, to and from native arrays. A matrix comes as one-based CSR, and must be
!> square unless the caller asks for `cols`. A real file may be read into a complex array.
module sinter_matrix_market
   use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int, c_loc, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
   use sinter_c, only: c_csr_arrays, c_csr_arrays_init, c_mtx_free_matrix, c_mtx_free_vector, &
                       c_mtx_read_matrix, c_mtx_read_vector, c_mtx_write_vector
   use sinter_constants, only: SINTER_C128, SINTER_F64, SINTER_I32, SINTER_MTX_ANY_LENGTH, &
                               SINTER_MTX_ANY_SHAPE, SINTER_MTX_SQUARE, SINTER_OUT_OF_MEMORY
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_staging, only: sinter_describe
   use sinter_text, only: to_c
   implicit none
   private

   include "matrix_market_generics.inc"

contains

   include "matrix_market_procedures.inc"

   subroutine read_matrix(this, path, shape, largest_index, file)
      type(invocation), intent(inout) :: this
      character(len=*), intent(in) :: path
      integer(c_int), intent(in) :: shape
      integer(int64), intent(in) :: largest_index
      type(c_csr_arrays), intent(out) :: file

      call this%check(c_csr_arrays_init(file, c_sizeof(file)))
      call this%check(c_mtx_read_matrix(to_c(path), shape, file))
      if (max(file%rows + 1, file%cols, file%entries + 1) > largest_index) then
         call this%refuse(trim(path)//" needs indices of integer(int64)")
      end if
   end subroutine read_matrix

   subroutine expect_convertible(this, path, in_file, wanted)
      type(invocation), intent(inout) :: this
      character(len=*), intent(in) :: path
      integer(c_int), intent(in) :: in_file, wanted

      if (in_file == SINTER_C128 .and. wanted /= SINTER_C128) then
         call this%refuse(trim(path)//" is complex, but the array is real")
      end if
   end subroutine expect_convertible

   subroutine check_allocation(this, path, allocation)
      type(invocation), intent(inout) :: this
      character(len=*), intent(in) :: path
      integer, intent(in) :: allocation

      if (allocation /= 0) then
         call this%fail(SINTER_OUT_OF_MEMORY, trim(path)//" does not fit in memory")
      end if
   end subroutine check_allocation

   integer(int64) function index_at(address, dtype, i)
      type(c_ptr), intent(in) :: address
      integer(c_int), intent(in) :: dtype
      integer(int64), intent(in) :: i
      integer(int32), pointer :: narrow(:)
      integer(int64), pointer :: wide(:)

      if (dtype == SINTER_I32) then
         call c_f_pointer(address, narrow, [i])
         index_at = narrow(i)
      else
         call c_f_pointer(address, wide, [i])
         index_at = wide(i)
      end if
   end function index_at

   complex(real64) function value_at(address, dtype, i)
      type(c_ptr), intent(in) :: address
      integer(c_int), intent(in) :: dtype
      integer(int64), intent(in) :: i
      real(real64), pointer :: reals(:)
      complex(real64), pointer :: pairs(:)

      if (dtype == SINTER_F64) then
         call c_f_pointer(address, reals, [i])
         value_at = cmplx(reals(i), kind=real64)
      else
         call c_f_pointer(address, pairs, [i])
         value_at = pairs(i)
      end if
   end function value_at

end module sinter_matrix_market
