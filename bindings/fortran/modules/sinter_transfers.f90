!> Native arrays of every type and rank: copies to and from tensors, and tensors around them.
module sinter_transfers
   use, intrinsic :: iso_c_binding, only: c_int, c_loc
   use, intrinsic :: iso_fortran_env, only: int16, int32, int64, int8, real32, real64
   use sinter_constants, only: SINTER_C128, SINTER_C64, SINTER_F32, SINTER_F64, SINTER_I16, &
                               SINTER_I32, SINTER_I64, SINTER_I8
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_layout, only: dense, sinter_tensor
   use sinter_staging, only: copy_in, copy_out, free_tensor, stage_in
   implicit none
   private

   include "transfers_generics.inc"

contains

   include "transfers_procedures.inc"

   subroutine expect_alike(this, host, tensor)
      type(invocation), intent(inout) :: this
      type(sinter_tensor), intent(in) :: host, tensor

      call this%join(tensor%context, "tensor")
      call this%expect_type("array", host%dtype(), tensor%dtype())
      ! A scalar stands for a tensor's one element, whatever its rank.
      if (host%rank() == 0 .and. tensor%size() == 1) return
      call this%expect_shape("array", host%shape(), tensor%shape())
   end subroutine expect_alike

   subroutine upload(host, tensor, stat, errmsg)
      type(sinter_tensor), intent(in) :: host, tensor
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_upload")
      call expect_alike(this, host, tensor)
      call copy_in(this, host, tensor)
      call this%finish(stat, errmsg)
   end subroutine upload

   subroutine download(tensor, host, stat, errmsg)
      type(sinter_tensor), intent(in) :: tensor, host
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_download")
      call expect_alike(this, host, tensor)
      call this%expect_not_recording("the result")
      call copy_out(this, tensor, host)
      call this%finish(stat, errmsg)
   end subroutine download

   subroutine create(ctx, host, tensor, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      type(sinter_tensor), intent(in) :: host
      type(sinter_tensor), intent(inout) :: tensor
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(sinter_tensor) :: fresh

      this = invocation("sinter_tensor_create")
      call this%join(ctx%handle, "ctx")
      call this%expect_unused(tensor%owns_memory, "tensor")
      call stage_in(this, host, fresh)
      if (this%ok()) tensor = fresh
      if (.not. this%ok()) call free_tensor(this, fresh)
      call this%finish(stat, errmsg)
   end subroutine create

   subroutine wrap(ctx, host, tensor, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      type(sinter_tensor), intent(in) :: host
      type(sinter_tensor), intent(inout) :: tensor
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_tensor_wrap")
      call this%join(ctx%handle, "ctx")
      call this%expect_unused(tensor%owns_memory, "tensor")
      if (host%dtype() == 0_c_int) call this%refuse("array is not allocated or associated")
      if (this%ok()) tensor = sinter_tensor(ctx%handle, host%view)
      call this%finish(stat, errmsg)
   end subroutine wrap

end module sinter_transfers
