!> Operators and preconditioners that are written in Fortran, and how C calls them.
module sinter_operators
   use, intrinsic :: iso_c_binding, only: c_f_pointer, c_int, c_intptr_t, c_null_ptr, c_ptr
   use sinter_c, only: c_context_device, c_tensor
   use sinter_layout, only: is_dense, sinter_tensor
   use sinter_text, only: from_c
   implicit none
   private
   public :: sinter_operator, kept_operator, apply_from_c, is_native

   !> Extend this to compute y = A x, or y = M x, on tensors. A solver keeps a copy of it.
   type, abstract :: sinter_operator
      !> During `apply`, the cudaStream_t for its own kernels. Sinter's calls use it by themselves.
      integer(c_intptr_t) :: stream = 0
   contains
      procedure(application), deferred :: apply
   end type sinter_operator

   abstract interface
      !> Sets `stat` to 0, or to anything else to make the solve fail.
      subroutine application(self, x, y, stat)
         import :: sinter_operator, sinter_tensor
         implicit none
         class(sinter_operator), intent(inout) :: self
         type(sinter_tensor), intent(in) :: x, y
         integer, intent(out) :: stat
      end subroutine application
   end interface

   !> What C's `user` points to.
   type :: kept_operator
      type(c_ptr) :: context = c_null_ptr
      class(sinter_operator), allocatable :: copy
   end type kept_operator

contains

   !> C's sinter_apply.
   recursive integer(c_int) function apply_from_c(user, x, y, cuda_stream) bind(c, name="")
      type(c_ptr), intent(in), value :: user, cuda_stream
      type(c_tensor), intent(in) :: x, y
      type(kept_operator), pointer :: kept
      integer :: stat

      call c_f_pointer(user, kept)
      kept%copy%stream = transfer(cuda_stream, kept%copy%stream)
      call kept%copy%apply(sinter_tensor(kept%context, x), sinter_tensor(kept%context, y), stat)
      apply_from_c = int(stat, c_int)
   end function apply_from_c

   !> Whether Fortran can use the tensor's memory as a contiguous vector.
   logical function is_native(x)
      type(sinter_tensor), intent(in) :: x
      type(c_ptr) :: device

      device = c_context_device(x%context)
      is_native = index(from_c(device), "cpu") == 1
      is_native = is_native .and. x%size() > 0 .and. is_dense(x)
   end function is_native

end module sinter_operators
