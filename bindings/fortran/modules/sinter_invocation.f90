!> One call of the binding, from the checks of its arguments to its `stat` and `errmsg`.
module sinter_invocation
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_loc, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: error_unit, int16, int32, int64, int8, real32, real64
   use sinter_c, only: c_context_is_recording, c_fail, c_last_error
   use sinter_constants, only: SINTER_C128, SINTER_F64, SINTER_INVALID_ARGUMENT, SINTER_OK
   use sinter_layout, only: is_dense, sinter_tensor
   use sinter_text, only: from_c, number_text, shape_text, to_c, type_text
   implicit none
   private
   public :: invocation

   integer, parameter :: most_operands = 12

   !> Keeps the first failure. After one, every operand is NULL, so the C function can still be
   !> called: it refuses, and if it is collective, the other ranks fail too instead of waiting.
   type :: invocation
      character(len=40) :: name
      integer(c_int) :: status = SINTER_OK
      character(len=:), allocatable :: message
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: result = c_null_ptr
      integer :: operand_count = 0
      type(c_ptr) :: operands(most_operands) = c_null_ptr
      !> The first operand that is not a scalar, which gives the others their shape.
      type(sinter_tensor), pointer :: model => null()
      character(len=8) :: model_name = ""
   contains
      procedure :: ok, fail, refuse, check, finish
      procedure :: join, expect_unused, expect_type, expect_shape, expect_dim, expect_not_recording
      procedure :: take, take_conforming, operand
      procedure :: aim_at_host, aim_at_array, aim_at_device
      procedure :: read_integer, read_real
   end type invocation

contains

   pure logical function ok(this)
      class(invocation), intent(in) :: this

      ok = this%status == SINTER_OK
   end function ok

   subroutine fail(this, status, cause)
      class(invocation), intent(inout) :: this
      integer(c_int), intent(in) :: status
      character(len=*), intent(in) :: cause

      if (.not. this%ok()) return
      this%status = status
      this%message = trim(this%name)//": "//cause
   end subroutine fail

   subroutine refuse(this, cause)
      class(invocation), intent(inout) :: this
      character(len=*), intent(in) :: cause

      call this%fail(SINTER_INVALID_ARGUMENT, cause)
   end subroutine refuse

   !> Takes what a C function has returned.
   subroutine check(this, status)
      class(invocation), intent(inout) :: this
      integer(c_int), intent(in) :: status
      type(c_ptr) :: message

      if (status == SINTER_OK .or. .not. this%ok()) return
      message = c_last_error()
      this%status = status
      this%message = from_c(message)
   end subroutine check

   !> Ends as an allocate statement does: without `stat`, a failure stops the program.
   subroutine finish(this, stat, errmsg)
      class(invocation), intent(in) :: this
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg

      if (this%ok()) then
         if (present(stat)) stat = SINTER_OK
      else if (present(stat)) then
         stat = c_fail(this%status, to_c(this%message))
         if (present(errmsg)) errmsg = this%message
      else
         write (error_unit, "(a)") this%message
         flush (error_unit)
         error stop 1
      end if
   end subroutine finish

   !> Notes the context of an argument. All must have the same one.
   subroutine join(this, context, name)
      class(invocation), intent(inout) :: this
      type(c_ptr), intent(in) :: context
      character(len=*), intent(in) :: name

      if (.not. c_associated(context)) then
         call this%refuse(name//" has not been created, or has been freed")
      else if (.not. c_associated(this%context)) then
         this%context = context
      else if (.not. c_associated(context, this%context)) then
         call this%refuse(name//" belongs to another context than the arguments before it")
      end if
   end subroutine join

   !> Overwriting a handle would lose what it holds.
   subroutine expect_unused(this, is_in_use, name)
      class(invocation), intent(inout) :: this
      logical, intent(in) :: is_in_use
      character(len=*), intent(in) :: name

      if (is_in_use) call this%refuse(name//" is in use: call sinter_free on it first")
   end subroutine expect_unused

   subroutine expect_type(this, name, dtype, wanted)
      class(invocation), intent(inout) :: this
      character(len=*), intent(in) :: name
      integer(c_int), intent(in) :: dtype, wanted

      if (dtype == wanted) return
      call this%refuse(name//" is "//trim(type_text(dtype))//", but must be "// &
                       trim(type_text(wanted)))
   end subroutine expect_type

   subroutine expect_shape(this, name, extents, wanted)
      class(invocation), intent(inout) :: this
      character(len=*), intent(in) :: name
      integer(int64), intent(in) :: extents(:), wanted(:)

      if (size(extents) == size(wanted)) then
         if (all(extents == wanted)) return
      end if
      call this%refuse(name//" has the shape "//shape_text(extents)//", but must have "// &
                       shape_text(wanted))
   end subroutine expect_shape

   subroutine expect_dim(this, dim, x)
      class(invocation), intent(inout) :: this
      integer, intent(in) :: dim
      type(sinter_tensor), intent(in) :: x

      if (dim >= 1 .and. dim <= x%rank()) return
      call this%refuse("dim is "//number_text(int(dim, int64))//", but x has the shape "// &
                       shape_text(x%shape()))
   end subroutine expect_dim

   !> A graph would use a variable when it is launched, and the compiler may have passed a copy.
   subroutine expect_not_recording(this, name)
      class(invocation), intent(inout) :: this
      character(len=*), intent(in) :: name

      if (c_context_is_recording(this%context) == 0) return
      call this%refuse("a graph is being recorded, so "//name//" must be a tensor, not a variable")
   end subroutine expect_not_recording

   !> Makes `x` the next operand. The caller's own `x` must be a target.
   subroutine take(this, x, name)
      class(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target, optional :: x
      character(len=*), intent(in) :: name

      this%operand_count = this%operand_count + 1
      if (.not. present(x)) return
      call this%join(x%context, name)
      this%operands(this%operand_count) = c_loc(x%view)
   end subroutine take

   !> As in an array expression, the operands have one shape, except for scalars.
   subroutine take_conforming(this, x, name)
      class(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target, optional :: x
      character(len=*), intent(in) :: name

      call this%take(x, name)
      if (.not. present(x)) return
      if (x%view%rank == 0) return
      if (.not. associated(this%model)) then
         this%model => x
         this%model_name = name
      else if (x%view%rank /= this%model%view%rank .or. &
               any(x%view%shape(:x%view%rank) /= this%model%view%shape(:x%view%rank))) then
         call this%refuse(trim(this%model_name)//" has the shape "// &
                          shape_text(this%model%shape())//", but "//name//" has "// &
                          shape_text(x%shape()))
      end if
   end subroutine take_conforming

   type(c_ptr) function operand(this, number)
      class(invocation), intent(in) :: this
      integer, intent(in) :: number

      operand = c_null_ptr
      if (this%ok()) operand = this%operands(number)
   end function operand

   subroutine aim_at_host(this, address)
      class(invocation), intent(inout) :: this
      type(c_ptr), intent(in) :: address

      call this%expect_not_recording("the result")
      if (this%ok()) this%result = address
   end subroutine aim_at_host

   subroutine aim_at_array(this, result, doubles)
      class(invocation), intent(inout) :: this
      real(real64), intent(inout), target :: result(:)
      integer, intent(in) :: doubles

      call this%expect_shape("result", shape(result, int64), [int(doubles, int64)])
      if (this%ok()) call this%aim_at_host(c_loc(result(1)))
   end subroutine aim_at_array

   subroutine aim_at_device(this, result, doubles)
      class(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: result
      integer, intent(in) :: doubles

      call this%join(result%context, "result")
      if (result%dtype() /= SINTER_C128) call this%expect_type("result", result%dtype(), SINTER_F64)
      if (result%size()*merge(2, 1, result%dtype() == SINTER_C128) /= doubles) then
         call this%refuse("result is "//trim(type_text(result%dtype()))//" with the shape "// &
                          shape_text(result%shape())//", but the count of real numbers must be "// &
                          number_text(int(doubles, int64)))
      else if (.not. is_dense(result)) then
         call this%refuse("result is not contiguous")
      end if
      if (this%ok()) this%result = result%view%data
   end subroutine aim_at_device

   !> Reads an integer of any kind. If it is absent, `number` keeps its default.
   subroutine read_integer(this, given, name, number)
      class(invocation), intent(inout) :: this
      class(*), intent(in), optional :: given
      character(len=*), intent(in) :: name
      integer(int64), intent(inout) :: number

      if (.not. present(given)) return
      select type (given)
      type is (integer(int8))
         number = given
      type is (integer(int16))
         number = given
      type is (integer(int32))
         number = given
      type is (integer(int64))
         number = given
      class default
         number = 0
         call this%refuse(name//" must be an integer")
      end select
   end subroutine read_integer

   !> Reads a real or an integer. If it is absent, `number` keeps its default.
   subroutine read_real(this, given, name, number)
      class(invocation), intent(inout) :: this
      class(*), intent(in), optional :: given
      character(len=*), intent(in) :: name
      real(real64), intent(inout) :: number

      if (.not. present(given)) return
      select type (given)
      type is (real(real64))
         number = given
      type is (real(real32))
         number = real(given, real64)
      type is (integer(int32))
         number = real(given, real64)
      type is (integer(int64))
         number = real(given, real64)
      class default
         number = 0
         call this%refuse(name//" must be a real or an integer of 32 or 64 bits")
      end select
   end subroutine read_real

end module sinter_invocation
