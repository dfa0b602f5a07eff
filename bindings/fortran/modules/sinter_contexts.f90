!> Contexts, their streams and ranks, and the library's messages.
module sinter_contexts
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_intptr_t, c_null_ptr, &
                                          c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_agree, c_context_create, c_context_device, c_context_missed_gpu, &
                       c_context_name, c_context_rank, c_context_rank_count, c_context_reason, &
                       c_context_release, c_fail, c_get_memory_usage, c_get_stream, c_last_error, &
                       c_memory_usage, c_memory_usage_init, c_set_local_sums, c_set_stream, &
                       c_status_name, c_synchronize, c_version
   use sinter_invocation, only: invocation
   use sinter_text, only: from_c, to_c
   implicit none
   private
   public :: sinter_context, sinter_context_create, sinter_free, sinter_synchronize, &
             sinter_set_stream, sinter_set_local_sums, sinter_agree, sinter_fail, &
             sinter_last_error, sinter_status_name, sinter_version

   !> A device, a stream and a pool of memory. `handle` is C's sinter_context *.
   type :: sinter_context
      type(c_ptr) :: handle = c_null_ptr
   contains
      procedure :: device, name, reason, missed_gpu, stream, rank, rank_count, bytes_in_use
   end type sinter_context

   interface sinter_free
      module procedure free_context
   end interface sinter_free

contains

   !> `device` is "auto", "cpu", "cuda" and so on. The default is "auto".
   subroutine sinter_context_create(ctx, device, stat, errmsg)
      type(sinter_context), intent(inout) :: ctx
      character(len=*), intent(in), optional :: device
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      character(len=:), allocatable :: chosen

      this = invocation("sinter_context_create")
      chosen = "auto"
      if (present(device)) chosen = device
      call this%expect_unused(c_associated(ctx%handle), "ctx")
      if (this%ok()) call this%check(c_context_create(to_c(chosen), ctx%handle))
      call this%finish(stat, errmsg)
   end subroutine sinter_context_create

   !> What was made on the context keeps working, and the context ends with the last of those.
   subroutine free_context(ctx)
      type(sinter_context), intent(inout) :: ctx

      call c_context_release(ctx%handle)
      ctx%handle = c_null_ptr
   end subroutine free_context

   subroutine sinter_synchronize(ctx, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_synchronize")
      call this%join(ctx%handle, "ctx")
      call this%check(c_synchronize(this%context))
      call this%finish(stat, errmsg)
   end subroutine sinter_synchronize

   !> `stream` is a cudaStream_t, as the integer that CUDA Fortran and OpenACC give.
   subroutine sinter_set_stream(ctx, stream, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      integer(c_intptr_t), intent(in) :: stream
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_set_stream")
      call this%join(ctx%handle, "ctx")
      call this%check(c_set_stream(this%context, transfer(stream, c_null_ptr)))
      call this%finish(stat, errmsg)
   end subroutine sinter_set_stream

   subroutine sinter_set_local_sums(ctx, is_local, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      logical, intent(in) :: is_local
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_set_local_sums")
      call this%join(ctx%handle, "ctx")
      call this%check(c_set_local_sums(this%context, merge(1_c_int, 0_c_int, is_local)))
      call this%finish(stat, errmsg)
   end subroutine sinter_set_local_sums

   !> Fails on all ranks if `status` is a failure on any.
   subroutine sinter_agree(ctx, status, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      integer, intent(in) :: status
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_agree")
      call this%join(ctx%handle, "ctx")
      call this%check(c_agree(this%context, int(status, c_int)))
      call this%finish(stat, errmsg)
   end subroutine sinter_agree

   !> Makes `message` the cause of a failure of your own, and returns `status`.
   integer function sinter_fail(status, message)
      integer, intent(in) :: status
      character(len=*), intent(in) :: message

      sinter_fail = c_fail(int(status, c_int), to_c(message))
   end function sinter_fail

   function sinter_last_error() result(text)
      character(len=:), allocatable :: text

      text = from_c(c_last_error())
   end function sinter_last_error

   function sinter_status_name(status) result(text)
      integer, intent(in) :: status
      character(len=:), allocatable :: text

      text = from_c(c_status_name(int(status, c_int)))
   end function sinter_status_name

   function sinter_version() result(text)
      character(len=:), allocatable :: text

      text = from_c(c_version())
   end function sinter_version

   function device(ctx) result(text)
      class(sinter_context), intent(in) :: ctx
      character(len=:), allocatable :: text

      text = from_c(c_context_device(ctx%handle))
   end function device

   function name(ctx) result(text)
      class(sinter_context), intent(in) :: ctx
      character(len=:), allocatable :: text

      text = from_c(c_context_name(ctx%handle))
   end function name

   function reason(ctx) result(text)
      class(sinter_context), intent(in) :: ctx
      character(len=:), allocatable :: text

      text = from_c(c_context_reason(ctx%handle))
   end function reason

   logical function missed_gpu(ctx)
      class(sinter_context), intent(in) :: ctx

      missed_gpu = c_context_missed_gpu(ctx%handle) /= 0
   end function missed_gpu

   integer(c_intptr_t) function stream(ctx)
      class(sinter_context), intent(in) :: ctx

      stream = transfer(c_get_stream(ctx%handle), stream)
   end function stream

   !> Ranks count from 0, as in MPI.
   integer function rank(ctx)
      class(sinter_context), intent(in) :: ctx

      rank = c_context_rank(ctx%handle)
   end function rank

   integer function rank_count(ctx)
      class(sinter_context), intent(in) :: ctx

      rank_count = c_context_rank_count(ctx%handle)
   end function rank_count

   !> By tensors, matrices and solvers.
   integer(int64) function bytes_in_use(ctx)
      class(sinter_context), intent(in) :: ctx
      type(invocation) :: this
      type(c_memory_usage) :: usage

      this = invocation("bytes_in_use")
      call this%check(c_memory_usage_init(usage, c_sizeof(usage)))
      if (c_associated(ctx%handle)) call this%check(c_get_memory_usage(ctx%handle, usage))
      call this%finish()
      bytes_in_use = usage%bytes_in_use
   end function bytes_in_use

end module sinter_contexts
