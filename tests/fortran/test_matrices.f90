!> CSR matrices against matmul, and Matrix Market files.
program test_matrices
   use, intrinsic :: iso_fortran_env, only: int64, real32
   use checks
   use sinter
   use systems
   implicit none

   real(dp) :: dense(6, 9), x(9), y(6)
   integer, allocatable :: offsets(:), columns(:)
   real(dp), allocatable :: values(:)
   character(len=64) :: path

   call begin_tests()
   dense = reshape(max(random_reals(size(dense)), 0.0_dp), shape(dense))
   x = random_reals(9)
   call compress(dense, offsets, columns, values)
   call products_of_native_arrays()
   call other_kinds_and_bases()
   call a_wrapped_matrix()
   call bad_arrays_are_refused()
   path = "matrices_"//trim(device)//".mtx"
   call matrix_files()
   call vector_files()
   call end_tests()

contains

   subroutine products_of_native_arrays()
      type(sinter_csr) :: a
      real(dp) :: rows(2, 6), interleaved(2, size(values))

      interleaved = spread(values, 1, 2)
      call sinter_csr_create(ctx, offsets, [columns, -1, -1], interleaved(2, :), a, cols=9)
      interleaved = 0
      call check(all([a%rows, a%cols, a%entries] == [6, 9, size(values)]), &
                 "spare elements are no entries")
      rows = 0
      call sinter_csr_multiply(a, x(9:1:-1), rows(1, :))
      call check_close([transpose(rows)], [matmul(dense, x(9:1:-1)), rows(2, :)*0], &
                       "a product of sections")
      call sinter_csr_update(a, 3*values)
      call sinter_csr_multiply(a, x, y)
      call check_close(y, 3*matmul(dense, x), "new values")
      call sinter_csr_update(a, values(2:), stat, errmsg)
      call check_refused("values has")
      call sinter_csr_update(a, real(values, real32), stat, errmsg)
      call check_refused("values is real(real32), but must be real(real64)")
      call sinter_csr_multiply(a, x, y(:5), stat, errmsg)
      call check_refused("sinter_csr_multiply")
      call check_close(y, 3*matmul(dense, x), "a refusal leaves y")
      call sinter_free(a)
      call sinter_free(a)
   end subroutine products_of_native_arrays

   subroutine other_kinds_and_bases()
      type(sinter_csr) :: a
      complex(real32) :: narrow(6)

      call sinter_csr_create(ctx, int(offsets - 1, int64), int(columns - 1, int64), &
                             cmplx(0, values, real32), a, cols=9_int64, index_base=0)
      call sinter_csr_multiply(a, cmplx(x, kind=real32), narrow)
      call check_close(cmplx(narrow, kind=dp), cmplx(0, matmul(dense, x), dp), "zero-based int64", &
                       1.0e-5_dp)
      call sinter_free(a)
   end subroutine other_kinds_and_bases

   subroutine a_wrapped_matrix()
      type(sinter_csr) :: a
      type(sinter_tensor) :: parts(3), tx, ty
      integer, allocatable :: square_offsets(:), square_columns(:)
      real(dp), allocatable :: square_values(:)
      complex(dp) :: dot

      call compress(dense(:, :6), square_offsets, square_columns, square_values)
      call sinter_tensor_create(ctx, square_offsets, parts(1))
      call sinter_tensor_create(ctx, square_columns, parts(2))
      call sinter_tensor_create(ctx, square_values, parts(3))
      call sinter_tensor_create(ctx, x(:6), tx)
      call sinter_tensor_alloc(ctx, SINTER_F64, [6], ty)
      call sinter_csr_wrap(parts(1), parts(2), parts(3), a)
      call sinter_scale(2, parts(3))
      call sinter_csr_multiply_dot(a, tx, ty, dot)
      y = 2*matmul(dense(:, :6), x(:6))
      call check_close([elements(ty), real(dot)], [y, dot_product(x(:6), y)], &
                       "it follows its values")
      call release([parts, tx, ty])
      call sinter_free(a)
   end subroutine a_wrapped_matrix

   subroutine bad_arrays_are_refused()
      type(sinter_csr) :: a
      real(dp), parameter :: ones(3) = 1

      call sinter_csr_create(ctx, [1, 2, 4], [1, 2], ones, a, stat=stat, errmsg=errmsg)
      call check_refused("columns has 2 elements, but the matrix has 3 entries")
      call sinter_csr_create(ctx, [1, 2, 4], [1, 1, 2], ones(:2), a, stat=stat, errmsg=errmsg)
      call check_refused("values has 2 elements")
      call sinter_csr_create(ctx, [1, 2, 4], [1, 1, 3], ones, a, stat=stat, errmsg=errmsg)
      call check_refused("row 2 has column 3")
      call sinter_csr_create(ctx, [0, 1, 3], [0, 0, 1], ones, a, stat=stat, errmsg=errmsg)
      call check_refused("row 1 runs from offset 0")
      call sinter_csr_create(ctx, offsets(:0), columns, values, a, stat=stat, errmsg=errmsg)
      call check_refused("row_offsets is empty")
   end subroutine bad_arrays_are_refused

   subroutine matrix_files()
      integer(int64), allocatable :: wide_offsets(:), wide_columns(:)
      complex(dp), allocatable :: pairs(:)
      integer :: unit, cols

      open (newunit=unit, file=path, action="write", status="replace")
      write (unit, "(a)") "%%MatrixMarket matrix coordinate real general", "2 3 3", "2 1 0.5", &
         "1 3 -2", "1 1 4"
      close (unit)
      call sinter_mtx_read_matrix(path, offsets, columns, values, cols)
      call check(all([offsets, columns, cols] == [1, 3, 4, 1, 3, 1, 3]), "indices count from 1")
      call check_equal(values, [4.0_dp, -2.0_dp, 0.5_dp], "the file's values")
      call sinter_mtx_read_matrix(path, offsets, columns, values, stat=stat, errmsg=errmsg)
      call check_failed(SINTER_BAD_FILE, "square")

      open (newunit=unit, file=path, action="write", status="replace")
      write (unit, "(a)") "%%MatrixMarket matrix coordinate complex hermitian", "2 2 1", "2 1 1 2"
      close (unit)
      call sinter_mtx_read_matrix(path, wide_offsets, wide_columns, pairs)
      call check(all([wide_offsets, wide_columns] == [1, 2, 3, 2, 1]), "both triangles")
      call check_close(pairs, cmplx(1, [-2, 2], dp), "complex values")
      call sinter_mtx_read_matrix(path, offsets, columns, values, stat=stat, errmsg=errmsg)
      call check_refused("is complex, but the array is real")
   end subroutine matrix_files

   subroutine vector_files()
      real(dp), allocatable :: back(:)
      integer :: unit

      call sinter_mtx_write_vector(path, x(::2))
      call sinter_mtx_read_vector(path, back)
      call check_equal(back, x(::2), "a vector returns")
      open (newunit=unit, file=path, action="readwrite")
      close (unit, status="delete")
      call sinter_mtx_read_vector(path, back, stat, errmsg)
      call check_failed(SINTER_IO_ERROR, trim(path))
      call check(.not. allocated(back), "a failure allocates nothing")
   end subroutine vector_files

end program test_matrices
