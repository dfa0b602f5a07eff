!> Contexts that span an MPI communicator.
module sinter_mpi
   use, intrinsic :: iso_c_binding, only: c_associated, c_bool, c_char, c_int, c_ptr
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_text, only: to_c
   implicit none
   private
   public :: sinter_mpi_context_create

   interface
      integer(c_int) function create(device, comm, is_cuda_aware, ctx) &
         bind(c, name="sinter_fortran_mpi_context_create")
         import :: c_bool, c_char, c_int, c_ptr
         implicit none
         ! allow(assumed-size)
         character(kind=c_char), intent(in) :: device(*)
         integer(c_int), intent(in), value :: comm
         logical(c_bool), intent(in), value :: is_cuda_aware
         type(c_ptr), intent(inout) :: ctx
      end function create
   end interface

contains

   !> Collective. `comm` is an integer handle: with mpi_f08, pass comm%mpi_val.
   subroutine sinter_mpi_context_create(comm, ctx, device, cuda_aware, stat, errmsg)
      integer, intent(in) :: comm
      type(sinter_context), intent(inout) :: ctx
      character(len=*), intent(in), optional :: device
      logical, intent(in), optional :: cuda_aware
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      character(len=:), allocatable :: chosen
      logical(c_bool) :: is_cuda_aware

      this = invocation("sinter_mpi_context_create")
      chosen = "auto"
      if (present(device)) chosen = device
      is_cuda_aware = .false.
      if (present(cuda_aware)) is_cuda_aware = logical(cuda_aware, c_bool)
      call this%expect_unused(c_associated(ctx%handle), "ctx")
      ! No device has this name, so the other ranks fail too instead of waiting.
      if (.not. this%ok()) chosen = "none"
      call this%check(create(to_c(chosen), int(comm, c_int), is_cuda_aware, ctx%handle))
      call this%finish(stat, errmsg)
   end subroutine sinter_mpi_context_create

end module sinter_mpi
