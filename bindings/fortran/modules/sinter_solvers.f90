!> Making and freeing solvers, for a matrix or for an operator.
module sinter_solvers
   use, intrinsic :: iso_c_binding, only: c_associated, c_funloc, c_funptr, c_int, c_loc, &
                                          c_null_funptr, c_null_ptr, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_solver_create, c_solver_destroy, c_solver_get_info, c_solver_info, &
                       c_solver_info_init, c_solver_refresh
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_matrices, only: sinter_csr
   use sinter_operators, only: apply_from_c, kept_operator, sinter_operator
   use sinter_setups, only: begin_setup, set_matrix, solver_setup
   implicit none
   private
   public :: sinter_solver, sinter_solver_create, sinter_solver_refresh, sinter_solver_get_info, &
             sinter_free, has_operators

   !> `handle` is C's sinter_solver *.
   type :: sinter_solver
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
      type(kept_operator), pointer, private :: apply => null(), precondition => null()
   end type sinter_solver

   interface sinter_solver_create
      module procedure create_for_matrix, create_for_operator
   end interface sinter_solver_create

   interface sinter_free
      module procedure free_solver
   end interface sinter_free

contains

   subroutine create_for_matrix(a, solver, method, preconditioner, restart, precondition, &
                                callbacks_are_recordable, block_size, near_null, coordinates, &
                                drop_tolerance, fill_ratio, max_factor_entries, max_factor_work, &
                                stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_solver), intent(inout) :: solver
      integer(c_int), intent(in), optional :: method, preconditioner
      integer, intent(in), optional :: restart, block_size
      class(sinter_operator), intent(in), optional :: precondition
      logical, intent(in), optional :: callbacks_are_recordable
      type(sinter_tensor), intent(in), optional :: near_null, coordinates
      class(*), intent(in), optional :: drop_tolerance, fill_ratio, max_factor_entries, &
                                        max_factor_work
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(solver_setup), target :: setup

      this = invocation("sinter_solver_create")
      call begin_setup(this, setup, method, preconditioner, restart)
      call set_matrix(this, setup, a, block_size, near_null, coordinates, drop_tolerance, &
                      fill_ratio, max_factor_entries, max_factor_work)
      call create(this, setup, solver, precondition, callbacks_are_recordable)
      call this%finish(stat, errmsg)
   end subroutine create_for_matrix

   !> `dtype` and `rows` are the type and the length of the operator's vectors.
   subroutine create_for_operator(ctx, apply, dtype, rows, solver, method, restart, precondition, &
                                  callbacks_are_recordable, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      class(sinter_operator), intent(in) :: apply
      integer(c_int), intent(in) :: dtype
      class(*), intent(in) :: rows
      type(sinter_solver), intent(inout) :: solver
      integer(c_int), intent(in), optional :: method
      integer, intent(in), optional :: restart
      class(sinter_operator), intent(in), optional :: precondition
      logical, intent(in), optional :: callbacks_are_recordable
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(solver_setup), target :: setup

      this = invocation("sinter_solver_create")
      call this%join(ctx%handle, "ctx")
      call begin_setup(this, setup, method, restart=restart)
      setup%c%dtype = dtype
      call this%read_integer(rows, "rows", setup%c%rows)
      call create(this, setup, solver, precondition, callbacks_are_recordable, apply)
      call this%finish(stat, errmsg)
   end subroutine create_for_operator

   subroutine create(this, setup, solver, precondition, callbacks_are_recordable, apply)
      type(invocation), intent(inout) :: this
      type(solver_setup), intent(inout), target :: setup
      type(sinter_solver), intent(inout) :: solver
      class(sinter_operator), intent(in), optional :: precondition, apply
      logical, intent(in), optional :: callbacks_are_recordable
      type(sinter_solver) :: fresh

      call this%expect_unused(c_associated(solver%handle), "solver")
      fresh%context = this%context
      if (present(apply)) then
         call keep(apply, this%context, fresh%apply, setup%c%apply, setup%c%apply_user)
      end if
      if (present(precondition)) then
         call keep(precondition, this%context, fresh%precondition, setup%c%precondition, &
                   setup%c%precondition_user)
      end if
      if (present(callbacks_are_recordable)) then
         setup%c%callbacks_are_recordable = merge(1_c_int, 0_c_int, callbacks_are_recordable)
      end if
      if (.not. this%ok()) then
         ! With neither, C refuses too, on all ranks.
         setup%c%matrix = c_null_ptr
         setup%c%apply = c_null_funptr
      end if
      call this%check(c_solver_create(this%context, setup%c, fresh%handle))
      if (this%ok()) solver = fresh
      if (.not. this%ok()) call free_solver(fresh)
   end subroutine create

   subroutine keep(given, context, kept, callback, user)
      class(sinter_operator), intent(in) :: given
      type(c_ptr), intent(in) :: context
      type(kept_operator), intent(out), pointer :: kept
      type(c_funptr), intent(out) :: callback
      type(c_ptr), intent(out) :: user

      allocate (kept)
      allocate (kept%copy, source=given)
      kept%context = context
      callback = c_funloc(apply_from_c)
      user = c_loc(kept)
   end subroutine keep

   pure logical function has_operators(solver)
      type(sinter_solver), intent(in) :: solver

      has_operators = associated(solver%apply) .or. associated(solver%precondition)
   end function has_operators

   !> Follows new values of the matrix now, which the next solve would otherwise do.
   subroutine sinter_solver_refresh(solver, stat, errmsg)
      type(sinter_solver), intent(in) :: solver
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_solver_refresh")
      call this%join(solver%context, "solver")
      call this%check(c_solver_refresh(this%context, solver%handle))
      call this%finish(stat, errmsg)
   end subroutine sinter_solver_refresh

   !> What the next solve will start with, and the first entry that is not its mirror image's
   !> conjugate, or (0, 0).
   subroutine sinter_solver_get_info(solver, method, preconditioner, asymmetric_entry, stat, errmsg)
      type(sinter_solver), intent(in) :: solver
      integer(c_int), intent(out), optional :: method, preconditioner
      integer(int64), intent(out), optional :: asymmetric_entry(2)
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_solver_info) :: info

      this = invocation("sinter_solver_get_info")
      call this%join(solver%context, "solver")
      call this%check(c_solver_info_init(info, c_sizeof(info)))
      call this%check(c_solver_get_info(solver%handle, info))
      if (present(method)) method = info%method
      if (present(preconditioner)) preconditioner = info%preconditioner
      if (present(asymmetric_entry)) then
         asymmetric_entry = [info%asymmetric_row, info%asymmetric_column] + 1
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_solver_get_info

   subroutine free_solver(solver)
      type(sinter_solver), intent(inout) :: solver

      call c_solver_destroy(solver%handle)
      if (associated(solver%apply)) deallocate (solver%apply)
      if (associated(solver%precondition)) deallocate (solver%precondition)
      solver = sinter_solver()
   end subroutine free_solver

end module sinter_solvers
