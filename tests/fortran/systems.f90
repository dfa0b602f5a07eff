!> Dense matrices for the tests of solvers, and their sparse form.
module systems
   use checks, only: ctx, dp
   use sinter, only: sinter_csr, sinter_csr_create
   implicit none
   private
   public :: tridiagonal, compress, create_matrix

contains

   pure function tridiagonal(n, below, on, above) result(a)
      integer, intent(in) :: n
      real(dp), intent(in) :: below, on, above
      real(dp) :: a(n, n)
      integer :: i

      a = 0
      a(1, 1) = on
      do i = 2, n
         a(i, i - 1) = below
         a(i, i) = on
         a(i - 1, i) = above
      end do
   end function tridiagonal

   pure subroutine compress(a, row_offsets, columns, values)
      real(dp), intent(in) :: a(:, :)
      integer, allocatable, intent(out) :: row_offsets(:), columns(:)
      real(dp), allocatable, intent(out) :: values(:)
      integer :: i

      row_offsets = [(count(abs(a(:i, :)) > 0) + 1, i=0, size(a, 1))]
      columns = pack(spread([(i, i=1, size(a, 2))], 2, size(a, 1)), abs(transpose(a)) > 0)
      values = pack(transpose(a), abs(transpose(a)) > 0)
   end subroutine compress

   subroutine create_matrix(dense, a)
      real(dp), intent(in) :: dense(:, :)
      type(sinter_csr), intent(inout) :: a
      integer, allocatable :: row_offsets(:), columns(:)
      real(dp), allocatable :: values(:)

      call compress(dense, row_offsets, columns, values)
      call sinter_csr_create(ctx, row_offsets, columns, values, a, cols=size(dense, 2))
   end subroutine create_matrix

end module systems
