!> Graphs: record calls once, and launch them many times. Their results must be tensors.
module sinter_graphs
   use, intrinsic :: iso_c_binding, only: c_associated, c_null_ptr, c_ptr
   use, intrinsic :: iso_fortran_env, only: int64
   use sinter_c, only: c_graph_begin, c_graph_destroy, c_graph_end, c_graph_launch, c_loop_begin, &
                       c_loop_end, c_scalar
   use sinter_constants, only: SINTER_I64
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_scalars, only: take_scalar
   use sinter_text, only: to_c
   implicit none
   private
   public :: sinter_graph, sinter_graph_begin, sinter_graph_end, sinter_graph_launch, &
             sinter_loop_begin, sinter_loop_end, sinter_free

   !> `handle` is C's sinter_graph *.
   type :: sinter_graph
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
   end type sinter_graph

   interface sinter_free
      module procedure free_graph
   end interface sinter_free

contains

   subroutine sinter_graph_begin(ctx, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_graph_begin")
      call this%join(ctx%handle, "ctx")
      call this%check(c_graph_begin(this%context, to_c("graph")))
      call this%finish(stat, errmsg)
   end subroutine sinter_graph_begin

   subroutine sinter_graph_end(ctx, graph, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      type(sinter_graph), intent(inout) :: graph
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_graph_end")
      call this%join(ctx%handle, "ctx")
      call this%expect_unused(c_associated(graph%handle), "graph")
      if (this%ok()) call this%check(c_graph_end(this%context, graph%handle))
      if (this%ok()) graph%context = this%context
      call this%finish(stat, errmsg)
   end subroutine sinter_graph_end

   subroutine sinter_graph_launch(graph, stat, errmsg)
      type(sinter_graph), intent(in) :: graph
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_graph_launch")
      call this%join(graph%context, "graph")
      call this%check(c_graph_launch(this%context, graph%handle))
      call this%finish(stat, errmsg)
   end subroutine sinter_graph_launch

   !> The calls until sinter_loop_end repeat while value > limit, at most `max_trips` times.
   !> `trips` is one integer(int64), which takes their count.
   subroutine sinter_loop_begin(ctx, value, limit, max_trips, trips, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      class(*), intent(in) :: value, limit, max_trips
      type(sinter_tensor), intent(in), optional :: trips
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_scalar) :: tested, bound
      integer(int64) :: most

      this = invocation("sinter_loop_begin")
      call this%join(ctx%handle, "ctx")
      call take_scalar(this, value, "value", tested)
      call take_scalar(this, limit, "limit", bound)
      call this%read_integer(max_trips, "max_trips", most)
      if (present(trips)) then
         call this%join(trips%context, "trips")
         call this%expect_type("trips", trips%dtype(), SINTER_I64)
         if (trips%size() /= 1) call this%refuse("trips must have one element")
         this%result = trips%view%data
      end if
      if (this%ok()) call this%check(c_loop_begin(this%context, tested, bound, most, this%result))
      call this%finish(stat, errmsg)
   end subroutine sinter_loop_begin

   subroutine sinter_loop_end(ctx, stat, errmsg)
      type(sinter_context), intent(in) :: ctx
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_loop_end")
      call this%join(ctx%handle, "ctx")
      call this%check(c_loop_end(this%context))
      call this%finish(stat, errmsg)
   end subroutine sinter_loop_end

   subroutine free_graph(graph)
      type(sinter_graph), intent(inout) :: graph

      call c_graph_destroy(graph%handle)
      graph = sinter_graph()
   end subroutine free_graph

end module sinter_graphs
