!> Tensors from the pool, and copies between them and native arrays, as steps of other calls.
!> A native array is described by a tensor that has no context.
module sinter_staging
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_loc
   use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
   use sinter_c, only: c_download, c_tensor_alloc, c_tensor_free, c_upload
   use sinter_constants, only: SINTER_C128, SINTER_C64, SINTER_F32, SINTER_F64, SINTER_I32, &
                               SINTER_I64
   use sinter_invocation, only: invocation
   use sinter_layout, only: dense, sinter_tensor
   implicit none
   private
   public :: allocate_tensor, free_tensor, copy_in, copy_out, stage_in, stage_out

   include "staging_generics.inc"

contains

   include "staging_procedures.inc"

   subroutine allocate_tensor(this, dtype, extents, tensor)
      type(invocation), intent(inout) :: this
      integer(c_int), intent(in) :: dtype
      integer(int64), intent(in) :: extents(:)
      type(sinter_tensor), intent(inout), target :: tensor
      integer(int64), target :: reversed(size(extents) + 1)

      if (.not. this%ok()) return
      reversed(:size(extents)) = extents(size(extents):1:-1)
      call this%check(c_tensor_alloc(this%context, dtype, size(extents, kind=c_int), &
                                     c_loc(reversed), c_loc(tensor%view)))
      if (.not. this%ok()) return
      tensor%context = this%context
      tensor%owns_memory = .true.
   end subroutine allocate_tensor

   !> Runs after a failure too. A view has nothing to free.
   subroutine free_tensor(this, tensor)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(inout), target :: tensor
      type(sinter_tensor) :: unmade

      if (tensor%owns_memory) then
         call this%check(c_tensor_free(tensor%context, c_loc(tensor%view)))
         if (c_associated(tensor%view%data)) return
      end if
      tensor = unmade
   end subroutine free_tensor

   subroutine copy_in(this, host, tensor)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: host
      type(sinter_tensor), intent(in), target :: tensor

      if (this%ok()) call this%check(c_upload(this%context, host%view%data, c_loc(tensor%view)))
   end subroutine copy_in

   subroutine copy_out(this, tensor, host)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in), target :: tensor
      type(sinter_tensor), intent(in) :: host

      if (this%ok()) call this%check(c_download(this%context, c_loc(tensor%view), host%view%data))
   end subroutine copy_out

   !> Makes a tensor with the type, the shape and the elements of `host`.
   subroutine stage_in(this, host, tensor)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: host
      type(sinter_tensor), intent(inout) :: tensor

      call allocate_tensor(this, host%dtype(), host%shape(), tensor)
      call copy_in(this, host, tensor)
   end subroutine stage_in

   !> Copies a tensor to `host`, and frees it.
   subroutine stage_out(this, tensor, host)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(inout) :: tensor
      type(sinter_tensor), intent(in) :: host

      call copy_out(this, tensor, host)
      call free_tensor(this, tensor)
   end subroutine stage_out

end module sinter_staging
