!> Contractions and einsums that are prepared once, with options, for given types and layouts.
module sinter_plans
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_loc, c_null_ptr, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_contraction_create, c_contraction_destroy, c_contraction_options, &
                       c_contraction_options_init, c_contraction_run, c_contraction_tune, &
                       c_einsum_create, c_einsum_destroy, c_einsum_options, c_einsum_options_init, &
                       c_einsum_run, c_scalar, c_tensor
   use sinter_contractions, only: network, take_coefficients, take_network, take_pair
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_text, only: to_c
   implicit none
   private
   public :: sinter_contraction, sinter_contraction_create, sinter_contraction_run, &
             sinter_contraction_tune, sinter_einsum_plan, sinter_einsum_create, sinter_einsum_run, &
             sinter_free

   !> `handle` is C's sinter_contraction *.
   type :: sinter_contraction
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
   end type sinter_contraction

   !> `handle` is C's sinter_einsum_plan *.
   type :: sinter_einsum_plan
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
      integer(int64) :: input_count = 0
   end type sinter_einsum_plan

   interface sinter_free
      module procedure free_contraction, free_einsum_plan
   end interface sinter_free

contains

   subroutine sinter_contraction_create(spec, a, b, c, plan, workspace_limit, kernel, allows_tf32, &
                                        stat, errmsg)
      character(len=*), intent(in) :: spec
      type(sinter_tensor), intent(in) :: a, b, c
      type(sinter_contraction), intent(inout) :: plan
      class(*), intent(in), optional :: workspace_limit
      integer(c_int), intent(in), optional :: kernel
      logical, intent(in), optional :: allows_tf32
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_contraction_options) :: options
      type(c_tensor), target :: views(3)

      this = invocation("sinter_contraction_create")
      call take_pair(this, a, b, c, views)
      call this%expect_unused(c_associated(plan%handle), "plan")
      call this%check(c_contraction_options_init(options, c_sizeof(options)))
      call this%read_integer(workspace_limit, "workspace_limit", options%workspace_limit)
      if (present(kernel)) options%kernel = kernel
      if (present(allows_tf32)) options%allows_tf32 = merge(1_c_int, 0_c_int, allows_tf32)
      if (this%ok()) then
         call this%check(c_contraction_create(this%context, options, to_c(spec), c_loc(views(1)), &
                                              c_loc(views(2)), c_loc(views(3)), plan%handle))
      end if
      if (this%ok()) plan%context = this%context
      call this%finish(stat, errmsg)
   end subroutine sinter_contraction_create

   subroutine sinter_contraction_run(plan, a, b, c, alpha, beta, stat, errmsg)
      type(sinter_contraction), intent(in) :: plan
      type(sinter_tensor), intent(in) :: a, b, c
      class(*), intent(in), optional :: alpha, beta
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_scalar) :: alpha_value, beta_value
      type(c_tensor), target :: views(3)

      this = invocation("sinter_contraction_run")
      call this%join(plan%context, "plan")
      call take_pair(this, a, b, c, views)
      call take_coefficients(this, alpha_value, beta_value, alpha, beta)
      if (this%ok()) then
         call this%check(c_contraction_run(this%context, plan%handle, alpha_value, &
                                           c_loc(views(1)), c_loc(views(2)), beta_value, &
                                           c_loc(views(3))))
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_contraction_run

   !> Keeps the fastest kernel, and overwrites c with the product.
   subroutine sinter_contraction_tune(plan, a, b, c, stat, errmsg)
      type(sinter_contraction), intent(in) :: plan
      type(sinter_tensor), intent(in) :: a, b, c
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_tensor), target :: views(3)

      this = invocation("sinter_contraction_tune")
      call this%join(plan%context, "plan")
      call take_pair(this, a, b, c, views)
      if (this%ok()) then
         call this%check(c_contraction_tune(this%context, plan%handle, c_loc(views(1)), &
                                            c_loc(views(2)), c_loc(views(3))))
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_contraction_tune

   subroutine free_contraction(plan)
      type(sinter_contraction), intent(inout) :: plan

      call c_contraction_destroy(plan%handle)
      plan = sinter_contraction()
   end subroutine free_contraction

   !> order(:, p) is the pair of operands that step p multiplies. The n inputs are 1 to n, and the
   !> result of step p is n + p.
   subroutine sinter_einsum_create(spec, inputs, output, plan, workspace_limit, allows_tf32, &
                                   order, stat, errmsg)
      character(len=*), intent(in) :: spec
      type(sinter_tensor), intent(in) :: inputs(:), output
      type(sinter_einsum_plan), intent(inout) :: plan
      class(*), intent(in), optional :: workspace_limit
      logical, intent(in), optional :: allows_tf32
      integer, intent(in), optional :: order(:, :)
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_einsum_options) :: options
      type(network), target :: operands
      integer(c_int), target :: pairs(2, size(inputs) - 1)

      this = invocation("sinter_einsum_create")
      call take_network(this, inputs, output, operands)
      call this%expect_unused(c_associated(plan%handle), "plan")
      call this%check(c_einsum_options_init(options, c_sizeof(options)))
      call this%read_integer(workspace_limit, "workspace_limit", options%workspace_limit)
      if (present(allows_tf32)) options%allows_tf32 = merge(1_c_int, 0_c_int, allows_tf32)
      if (present(order)) then
         call this%expect_shape("order", shape(order, int64), shape(pairs, int64))
         if (this%ok() .and. size(pairs) > 0) then
            pairs = int(order - 1, c_int)
            options%order = c_loc(pairs)
         end if
      end if
      if (this%ok()) then
         call this%check(c_einsum_create(this%context, options, to_c(spec), operands%count, &
                                         c_loc(operands%addresses), operands%output, plan%handle))
      end if
      if (this%ok()) plan = sinter_einsum_plan(this%context, plan%handle, size(inputs, kind=int64))
      call this%finish(stat, errmsg)
   end subroutine sinter_einsum_create

   subroutine sinter_einsum_run(plan, inputs, output, alpha, beta, stat, errmsg)
      type(sinter_einsum_plan), intent(in) :: plan
      type(sinter_tensor), intent(in) :: inputs(:), output
      class(*), intent(in), optional :: alpha, beta
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_scalar) :: alpha_value, beta_value
      type(network), target :: operands

      this = invocation("sinter_einsum_run")
      call this%join(plan%context, "plan")
      call this%expect_shape("inputs", shape(inputs, int64), [plan%input_count])
      call take_network(this, inputs, output, operands)
      call take_coefficients(this, alpha_value, beta_value, alpha, beta)
      if (this%ok()) then
         call this%check(c_einsum_run(this%context, plan%handle, alpha_value, &
                                      c_loc(operands%addresses), beta_value, operands%output))
      end if
      call this%finish(stat, errmsg)
   end subroutine sinter_einsum_run

   subroutine free_einsum_plan(plan)
      type(sinter_einsum_plan), intent(inout) :: plan

      call c_einsum_destroy(plan%handle)
      plan = sinter_einsum_plan()
   end subroutine free_einsum_plan

end module sinter_plans
