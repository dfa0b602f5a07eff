!> Sparse matrices in compressed sparse row form, whose indices count from 1 unless told otherwise.
module sinter_matrices
   use, intrinsic :: iso_c_binding, only: c_associated, c_int, c_loc, c_null_ptr, c_ptr, c_sizeof
   use, intrinsic :: iso_fortran_env, only: int32, int64, real32, real64
   use sinter_c, only: c_csr_arrays, c_csr_arrays_init, c_csr_create, c_csr_create_partitioned, &
                       c_csr_destroy, c_csr_update, c_csr_wrap, c_sum_over_ranks
   use sinter_contexts, only: sinter_context
   use sinter_invocation, only: invocation
   use sinter_layout, only: is_dense, sinter_tensor
   use sinter_staging, only: sinter_describe
   use sinter_text, only: number_text
   implicit none
   private
   public :: sinter_csr, sinter_csr_wrap, sinter_free

   !> `handle` is C's sinter_csr *.
   type :: sinter_csr
      type(c_ptr) :: context = c_null_ptr
      type(c_ptr) :: handle = c_null_ptr
      integer(c_int) :: dtype = 0
      integer(int64) :: rows = 0, cols = 0, entries = 0
   end type sinter_csr

   type :: csr_parts
      type(sinter_tensor) :: row_offsets, columns, values
      integer(int64) :: last_offset = 0
   end type csr_parts

   include "matrices_generics.inc"

   interface sinter_csr_update
      module procedure update_from_tensor
   end interface sinter_csr_update

   interface sinter_free
      module procedure free_matrix
   end interface sinter_free

contains

   include "matrices_procedures.inc"

   !> An array may be longer than its part in use, as Fortran's often are.
   subroutine expect_entries(this, name, array, entries)
      type(invocation), intent(inout) :: this
      character(len=*), intent(in) :: name
      type(sinter_tensor), intent(in) :: array
      integer(int64), intent(in) :: entries

      if (array%size() >= entries) return
      call this%refuse(name//" has "//number_text(array%size())// &
                       " elements, but the matrix has "//number_text(entries)//" entries")
   end subroutine expect_entries

   !> After a failure `arrays` has no type, so C refuses it, on all ranks.
   subroutine fill_arrays(this, parts, a, default_cols, arrays, cols, index_base)
      type(invocation), intent(inout) :: this
      type(csr_parts), intent(in) :: parts
      type(sinter_csr), intent(in) :: a
      integer(int64), intent(in) :: default_cols
      type(c_csr_arrays), intent(out) :: arrays
      class(*), intent(in), optional :: cols, index_base

      call this%expect_unused(c_associated(a%handle), "a")
      call this%check(c_csr_arrays_init(arrays, c_sizeof(arrays)))
      arrays%rows = parts%row_offsets%size() - 1
      arrays%cols = default_cols
      arrays%index_base = 1
      call this%read_integer(cols, "cols", arrays%cols)
      call this%read_integer(index_base, "index_base", arrays%index_base)
      if (arrays%rows < 0) then
         call this%refuse("row_offsets is empty, but needs one more element than there are rows")
      end if
      arrays%entries = max(parts%last_offset, arrays%index_base) - arrays%index_base
      call expect_entries(this, "columns", parts%columns, arrays%entries)
      call expect_entries(this, "values", parts%values, arrays%entries)
      arrays%dtype = merge(parts%values%dtype(), 0_c_int, this%ok())
      arrays%index_dtype = parts%columns%dtype()
      arrays%row_offsets = parts%row_offsets%view%data
      arrays%columns = parts%columns%view%data
      arrays%values = parts%values%view%data
   end subroutine fill_arrays

   pure type(sinter_csr) function made(context, handle, arrays)
      type(c_ptr), intent(in) :: context, handle
      type(c_csr_arrays), intent(in) :: arrays

      made = sinter_csr(context, handle, arrays%dtype, arrays%rows, arrays%cols, arrays%entries)
   end function made

   subroutine csr_create(this, parts, a, cols, index_base)
      type(invocation), intent(inout) :: this
      type(csr_parts), intent(in) :: parts
      type(sinter_csr), intent(inout) :: a
      class(*), intent(in), optional :: cols, index_base
      type(c_csr_arrays) :: arrays
      type(c_ptr) :: handle

      call fill_arrays(this, parts, a, parts%row_offsets%size() - 1, arrays, cols, index_base)
      call this%check(c_csr_create(this%context, arrays, handle))
      if (this%ok()) a = made(this%context, handle, arrays)
   end subroutine csr_create

   subroutine csr_create_partitioned(this, parts, a, cols, index_base)
      type(invocation), intent(inout) :: this
      type(csr_parts), intent(in) :: parts
      type(sinter_csr), intent(inout) :: a
      class(*), intent(in), optional :: cols, index_base
      type(c_csr_arrays) :: arrays
      type(c_ptr) :: handle
      real(real64), target :: all_rows

      all_rows = real(parts%row_offsets%size() - 1, real64)
      call this%check(c_sum_over_ranks(this%context, 1_c_int, c_loc(all_rows)))
      call fill_arrays(this, parts, a, int(all_rows, int64), arrays, cols, index_base)
      call this%check(c_csr_create_partitioned(this%context, arrays, handle))
      if (this%ok()) a = made(this%context, handle, arrays)
   end subroutine csr_create_partitioned

   !> A matrix on three contiguous tensors. Every value is an entry, and may change between calls.
   subroutine sinter_csr_wrap(row_offsets, columns, values, a, cols, index_base, stat, errmsg)
      type(sinter_tensor), intent(in) :: row_offsets, columns, values
      type(sinter_csr), intent(inout) :: a
      class(*), intent(in), optional :: cols, index_base
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this
      type(c_csr_arrays) :: arrays
      type(c_ptr) :: handle

      this = invocation("sinter_csr_wrap")
      call this%join(row_offsets%context, "row_offsets")
      call this%join(columns%context, "columns")
      call this%join(values%context, "values")
      call this%expect_type("row_offsets", row_offsets%dtype(), columns%dtype())
      call expect_entries(this, "columns", columns, values%size())
      if (.not. all(is_dense([row_offsets, columns, values]))) then
         call this%refuse("an array is not contiguous")
      end if
      call fill_arrays(this, csr_parts(row_offsets, columns, values), a, row_offsets%size() - 1, &
                       arrays, cols, index_base)
      arrays%entries = values%size()
      call this%check(c_csr_wrap(this%context, arrays, handle))
      if (this%ok()) a = made(this%context, handle, arrays)
      call this%finish(stat, errmsg)
   end subroutine sinter_csr_wrap

   !> Its solvers and graphs keep working.
   subroutine free_matrix(a)
      type(sinter_csr), intent(inout) :: a

      call c_csr_destroy(a%handle)
      a = sinter_csr()
   end subroutine free_matrix

   subroutine update(this, a, values)
      type(invocation), intent(inout) :: this
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in) :: values

      call this%expect_type("values", values%dtype(), a%dtype)
      call expect_entries(this, "values", values, a%entries)
      if (.not. is_dense(values)) call this%refuse("values is not contiguous")
      ! Without values, C refuses too, on all ranks.
      call this%check(c_csr_update(this%context, a%handle, &
                                   merge(values%view%data, c_null_ptr, this%ok())))
   end subroutine update

   subroutine update_from_tensor(a, values, stat, errmsg)
      type(sinter_csr), intent(in) :: a
      type(sinter_tensor), intent(in) :: values
      integer, intent(out), optional :: stat
      character(len=*), intent(inout), optional :: errmsg
      type(invocation) :: this

      this = invocation("sinter_csr_update")
      call this%join(a%context, "a")
      call this%join(values%context, "values")
      call update(this, a, values)
      call this%finish(stat, errmsg)
   end subroutine update_from_tensor

end module sinter_matrices
