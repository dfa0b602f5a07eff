!> Strings to and from C, and numbers and shapes for messages. No result has a deferred length,
!> because gfortran keeps such a length in a variable that all threads share.
module sinter_text
   use, intrinsic :: iso_c_binding, only: c_associated, c_char, c_f_pointer, c_int, c_null_char, &
                                          c_ptr, c_size_t
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_dtype_name
   use sinter_constants, only: SINTER_C128, SINTER_C64, SINTER_F32, SINTER_F64, SINTER_I16, &
                               SINTER_I32, SINTER_I64, SINTER_I8
   implicit none
   private
   public :: from_c, to_c, number_text, shape_text, type_text

   interface
      pure function strlen(string) bind(c)
         import :: c_ptr, c_size_t
         implicit none
         type(c_ptr), intent(in), value :: string
         integer(c_size_t) :: strlen
      end function strlen
   end interface

contains

   !> Trailing blanks are padding.
   pure function to_c(string) result(terminated)
      character(len=*), intent(in) :: string
      character(len=len_trim(string) + 1, kind=c_char) :: terminated

      terminated = trim(string)//c_null_char
   end function to_c

   pure integer function length_at(address)
      type(c_ptr), intent(in) :: address

      length_at = 0
      if (c_associated(address)) length_at = int(strlen(address))
   end function length_at

   !> NULL gives "".
   function from_c(address) result(string)
      type(c_ptr), intent(in) :: address
      character(len=length_at(address)) :: string
      character(kind=c_char), pointer :: letters(:)

      if (len(string) == 0) return
      call c_f_pointer(address, letters, [len(string)])
      string = transfer(letters, string)
   end function from_c

   pure function padded_list(numbers) result(text)
      integer(int64), intent(in) :: numbers(:)
      character(len=22*size(numbers) + 1) :: text

      text = ""
      if (size(numbers) > 0) write (text, "(*(i0, :, ', '))") numbers
   end function padded_list

   pure function number_text(number) result(text)
      integer(int64), intent(in) :: number
      character(len=len_trim(padded_list([number]))) :: text

      text = padded_list([number])
   end function number_text

   !> Such as "(2, 3)".
   pure function shape_text(extents) result(text)
      integer(int64), intent(in) :: extents(:)
      character(len=len_trim(padded_list(extents)) + 2) :: text

      text = "("//trim(padded_list(extents))//")"
   end function shape_text

   !> The type as Fortran spells it, if Fortran has it, padded with blanks.
   function type_text(dtype) result(text)
      integer(c_int), intent(in) :: dtype
      character(len=15) :: text
      type(c_ptr) :: name

      select case (dtype)
      case (SINTER_I8)
         text = "integer(int8)"
      case (SINTER_I16)
         text = "integer(int16)"
      case (SINTER_I32)
         text = "integer(int32)"
      case (SINTER_I64)
         text = "integer(int64)"
      case (SINTER_F32)
         text = "real(real32)"
      case (SINTER_F64)
         text = "real(real64)"
      case (SINTER_C64)
         text = "complex(real32)"
      case (SINTER_C128)
         text = "complex(real64)"
      case default
         name = c_dtype_name(dtype)
         text = from_c(name)
      end select
   end function type_text

end module sinter_text
