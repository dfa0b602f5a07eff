!> Coefficients: numbers, tensors of one element, and small products and quotients of those.
module sinter_scalars
   use, intrinsic :: iso_c_binding, only: c_associated, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
   use sinter_c, only: c_complex, c_complex_at, c_conj, c_div, c_mul, c_neg, c_real, c_real_at, &
                       c_scalar, c_scalar_store
   use sinter_constants, only: SINTER_C128, SINTER_F64
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   implicit none
   private
   public :: sinter_scalar, sinter_scalar_store, operator(*), operator(/), operator(-), conjg, &
             take_scalar

   !> An expression that a kernel evaluates when it runs. The call that takes it refuses a bad one.
   type :: sinter_scalar
      private
      type(c_scalar) :: program = c_scalar(0)
      logical :: is_valid = .false.
      logical :: is_complex = .false.
      !> That of its tensors, if it has any.
      type(c_ptr) :: context = c_null_ptr
   end type sinter_scalar

   interface sinter_scalar
      module procedure scalar_of
   end interface sinter_scalar

   interface operator(*)
      module procedure times
   end interface operator(*)

   interface operator(/)
      module procedure over
   end interface operator(/)

   interface operator(-)
      module procedure negated
   end interface operator(-)

   interface conjg
      module procedure conjugated
   end interface conjg

contains

   function scalar_of(given) result(scalar)
      class(*), intent(in) :: given
      type(sinter_scalar) :: scalar

      scalar%is_valid = .true.
      select type (given)
      type is (real(real64))
         scalar%program = c_real(given)
      type is (real(real32))
         scalar%program = c_real(real(given, real64))
      type is (integer(int32))
         scalar%program = c_real(real(given, real64))
      type is (integer(int64))
         scalar%program = c_real(real(given, real64))
      type is (complex(real64))
         scalar%program = c_complex(real(given), aimag(given))
         scalar%is_complex = .true.
      type is (complex(real32))
         scalar%program = c_complex(real(given, real64), real(aimag(given), real64))
         scalar%is_complex = .true.
      type is (sinter_tensor)
         scalar = scalar_in(given)
      type is (sinter_scalar)
         scalar = given
      class default
         scalar%is_valid = .false.
      end select
   end function scalar_of

   function scalar_in(tensor) result(scalar)
      type(sinter_tensor), intent(in) :: tensor
      type(sinter_scalar) :: scalar

      scalar%context = tensor%context
      scalar%is_complex = tensor%dtype() == SINTER_C128
      scalar%is_valid = tensor%size() == 1 .and. any(tensor%dtype() == [SINTER_F64, SINTER_C128])
      if (scalar%is_complex) then
         scalar%program = c_complex_at(tensor%view%data)
      else
         scalar%program = c_real_at(tensor%view%data)
      end if
   end function scalar_in

   function combined(a, b, program) result(scalar)
      type(sinter_scalar), intent(in) :: a, b
      type(c_scalar), intent(in) :: program
      type(sinter_scalar) :: scalar

      scalar = a
      scalar%program = program
      scalar%is_complex = a%is_complex .or. b%is_complex
      if (.not. c_associated(a%context)) scalar%context = b%context
      scalar%is_valid = a%is_valid .and. b%is_valid
      if (c_associated(b%context) .and. .not. c_associated(b%context, scalar%context)) then
         scalar%is_valid = .false.
      end if
   end function combined

   type(sinter_scalar) function times(a, b)
      type(sinter_scalar), intent(in) :: a, b

      times = combined(a, b, c_mul(a%program, b%program))
   end function times

   type(sinter_scalar) function over(a, b)
      type(sinter_scalar), intent(in) :: a, b

      over = combined(a, b, c_div(a%program, b%program))
   end function over

   type(sinter_scalar) function negated(a)
      type(sinter_scalar), intent(in) :: a

      negated = combined(a, a, c_neg(a%program))
   end function negated

   type(sinter_scalar) function conjugated(a)
      type(sinter_scalar), intent(in) :: a

      conjugated = combined(a, a, c_conj(a%program))
   end function conjugated

   !> Reads a coefficient for C. If it is absent, `program` keeps its default.
   subroutine take_scalar(this, given, name, program)
      type(invocation), intent(inout) :: this
      class(*), intent(in), optional :: given
      character(len=*), intent(in) :: name
      type(c_scalar), intent(inout) :: program
      type(sinter_scalar) :: scalar

      if (.not. present(given)) return
      scalar = scalar_of(given)
      program = scalar%program
      if (c_associated(scalar%context)) call this%join(scalar%context, name)
      if (scalar%is_valid) return
      call this%refuse(name//" must be a number, a tensor of one double-precision element, "// &
                       "or a sinter_scalar of those from one context")
   end subroutine take_scalar

   !> Evaluates a scalar on the device, into a tensor of one element.
   subroutine sinter_scalar_store(value, result, stat, errmsg)
      class(*), intent(in) :: value
      type(sinter_tensor), intent(in) :: result
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(sinter_scalar) :: scalar
      type(c_scalar) :: program

      this = invocation("sinter_scalar_store")
      scalar = scalar_of(value)
      call take_scalar(this, scalar, "value", program)
      call this%aim_at_device(result, merge(2, 1, scalar%is_complex))
      if (this%ok()) call this%check(c_scalar_store(this%context, program, this%result))
      call this%finish(stat, errmsg)
   end subroutine sinter_scalar_store

end module sinter_scalars
