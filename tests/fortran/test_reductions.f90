!> Updates, fused reductions, scalars, blocks and graphs, against array expressions and intrinsics.
program test_reductions
   use, intrinsic :: iso_fortran_env, only: int64, real32
   use checks
   use sinter
   implicit none

   integer, parameter :: n = 1000
   real(dp) :: u(n), v(n), w(n)
   type(sinter_tensor) :: x, y, z

   call begin_tests()
   u = random_reals(n)
   v = random_reals(n)
   w = random_reals(n)
   call sinter_tensor_create(ctx, u, x)
   call sinter_tensor_create(ctx, v, y)
   call sinter_tensor_create(ctx, w, z)
   call real_sums()
   call complex_sums()
   call updates()
   call scalars_on_the_device()
   call bad_operands_are_refused()
   call real_blocks()
   call complex_blocks()
   call a_graph_loops()
   call release([x, y, z])
   call end_tests()

contains

   subroutine real_sums()
      type(sinter_tensor) :: singles
      real(dp) :: one, three(3), spaced(5)

      call sinter_dot(x, y, one)
      call check_close([one], [dot_product(u, v)], "dot")
      call sinter_norm2(x, one)
      call check_close([one], [norm2(u)], "norm2")
      call sinter_max_deviation(x, y, one)
      call check_close([one], [maxval(abs(u - v))], "max_deviation")
      call sinter_wrms_norm(x, y, one)
      call check_close([one], [norm2(u*v)/sqrt(real(n, dp))], "wrms_norm")
      call sinter_wrms_norm(x, y, one, mask=z)
      call check_close([one], [sqrt(sum((u*v)**2, w > 0)/n)], "wrms_norm with a mask")
      spaced = 0
      call sinter_cg_triple(x, y, z, spaced(::2))
      call check_close(spaced, [sum(u**2), 0.0_dp, sum(v**2), 0.0_dp, dot_product(v, w)], &
                       "results in a section")
      call sinter_heavy_quark_residual(n, x, y, three)
      call check_close(three, [sum(u**2), sum(v**2), sum(v**2)/sum(u**2)], "an integer parameter")
      call sinter_tensor_create(ctx, reshape(real(u, real32), [10, 100]), singles)
      call sinter_asum(singles, one)
      call check_close([one], [sum(abs(u))], "a real32 matrix", 1.0e-6_dp)
      call sinter_free(singles)
   end subroutine real_sums

   subroutine complex_sums()
      type(sinter_tensor) :: p, q
      complex(dp) :: a(n), b(n), back(n), dot

      a = random_complexes(n)
      b = random_complexes(n)
      call sinter_tensor_create(ctx, a, p)
      call sinter_tensor_create(ctx, b, q)
      call sinter_cdot(p, q, dot)
      call check_close([dot], [dot_product(a, b)], "cdot conjugates as dot_product does")
      call sinter_axpy_cdot((2.0, -1.0), p, q, p, dot)
      b = b + (2.0_dp, -1.0_dp)*a
      call check_close([dot], [dot_product(a, b)], "axpy_cdot")
      call sinter_scale(conjg(sinter_scalar((0.0_dp, 3.0_dp))), q)
      call sinter_download(q, back)
      call check_close(back, (0.0_dp, -3.0_dp)*b, "a conjugated scalar")
      call release([p, q])
   end subroutine complex_sums

   subroutine updates()
      type(sinter_tensor) :: two
      real(dp) :: rr

      call sinter_axpbypcz(2, -0.5, 0.1_dp, x, y, z)
      w = 2*u - v/2 + 0.1_dp*w
      call check_close(elements(z), w, "coefficients of three kinds")
      call sinter_cg_update(3_int64, p=x, q=x, x=y, r=z, result=rr)
      v = v + 3*u
      w = w - 3*u
      call check_close([elements(y), elements(z)], [v, w], "cg_update's vectors")
      call check_close([rr], [sum(w**2)], "cg_update's sum")
      call sinter_tensor_create(ctx, 2.0_dp, two)
      call sinter_divide(y, two, y)
      v = v/2
      call check_close(elements(y), v, "a scalar conforms, and an input may be the output")
      call sinter_free(two)
   end subroutine updates

   subroutine scalars_on_the_device()
      type(sinter_tensor) :: sums, xy, xx, ratio

      call sinter_tensor_alloc(ctx, SINTER_F64, [2], sums)
      call sinter_tensor_create(ctx, 0.0_dp, ratio)
      call sinter_select(sums, 1, 1, xy)
      call sinter_select(sums, 1, 2, xx)
      call sinter_dot_sqnorm(x, y, sums)
      call check_close(elements(sums), [dot_product(u, v), sum(u**2)], "results in a tensor")
      call sinter_scalar_store(sinter_scalar(2)*sinter_scalar(xy), ratio)
      call check_close(elements(ratio), [2*dot_product(u, v)], "a stored scalar")
      call sinter_axpy(-sinter_scalar(xy)/sinter_scalar(xx), x, y)
      v = v - dot_product(u, v)/sum(u**2)*u
      call check_close(elements(y), v, "a quotient of results")
      call sinter_dot(x, y, sums, stat, errmsg)
      call check_refused("the count of real numbers must be 1")
      call sinter_scalar_store((1.0, 2.0), ratio, stat, errmsg)
      call check_refused("the count of real numbers must be 2")
      call sinter_scale(sums, x, stat, errmsg)
      call check_refused("a must be a number")
      call release([sums, ratio])
   end subroutine scalars_on_the_device

   subroutine bad_operands_are_refused()
      type(sinter_tensor) :: wide, tall
      real(dp) :: two(2)

      call sinter_reshape(x, [10, 100], wide)
      call sinter_reshape(y, [100, 10], tall)
      call sinter_axpy(1, wide, tall, stat, errmsg)
      call check_refused("sinter_axpy: x has the shape (10, 100), but y has (100, 10)")
      call sinter_axpy("two", x, y, stat, errmsg)
      call check_refused("a must be a number")
      call sinter_axpy((1.0, 1.0), x, y, stat, errmsg)
      call check_refused("complex")
      call sinter_cg_triple(x, y, z, two, stat, errmsg)
      call check_refused("result has the shape (2), but must have (3)")
      call check_close(elements(y), v, "refusals leave y")
   end subroutine bad_operands_are_refused

   subroutine real_blocks()
      type(sinter_tensor) :: all_columns, columns(5), coefficients, one_column
      real(dp) :: a(50, 5), dots(3, 2)
      integer :: j

      a = reshape(random_reals(size(a)), shape(a))
      call sinter_tensor_create(ctx, a, all_columns)
      do j = 1, 5
         call sinter_select(all_columns, 2, j, columns(j))
      end do
      call sinter_block_dot(columns(::2), columns(2::2), dots)
      call check_close([dots], [matmul(transpose(a(:, ::2)), a(:, 2::2))], "block_dot")
      call sinter_block_axpy(-2, dots, columns(:3), columns(4:))
      a(:, 4:) = a(:, 4:) - 2*matmul(a(:, :3), dots)
      call check_close(elements(all_columns), [a], "block_axpy")

      call sinter_tensor_alloc(ctx, SINTER_F64, [3, 2], coefficients)
      call sinter_block_dot(columns(:3), columns(4:), coefficients)
      dots = matmul(transpose(a(:, :3)), a(:, 4:))
      call check_close(elements(coefficients), [dots], "block_dot to a tensor")
      call sinter_block_axpy(0.5, coefficients, columns(:3), columns(4:))
      a(:, 4:) = a(:, 4:) + matmul(a(:, :3), dots)/2
      call check_close(elements(all_columns), [a], "block_axpy from a tensor")
      call sinter_section(coefficients, 2, one_column, 2, 2)
      call sinter_block_dot(columns(:3), columns(5:), one_column)
      call check_close(elements(coefficients), [dots(:, 1), matmul(a(:, 5), a(:, :3))], &
                       "one column")
      call sinter_block_dot(columns(:2), columns(3:), dots, stat, errmsg)
      call check_refused("result has the shape (3, 2), but must have (2, 3)")
      call release([all_columns, coefficients])
   end subroutine real_blocks

   subroutine complex_blocks()
      type(sinter_tensor) :: columns(5), coefficients
      complex(dp) :: a(50, 5), dots(3, 2), back(3, 2), last(50)
      integer :: j

      a = reshape(random_complexes(size(a)), shape(a))
      do j = 1, 5
         call sinter_tensor_create(ctx, a(:, j), columns(j))
      end do
      call sinter_tensor_alloc(ctx, SINTER_C128, [3, 2], coefficients)
      call sinter_block_cdot(columns(:3), columns(4:), dots)
      call sinter_block_cdot(columns(:3), columns(4:), coefficients)
      call sinter_download(coefficients, back)
      call check_close([dots], [matmul(transpose(conjg(a(:, :3))), a(:, 4:))], "block_cdot")
      call check_close([back], [dots], "block_cdot to a tensor")
      call sinter_block_caxpy(1, dots, columns(:3), columns(4:))
      call sinter_block_caxpy((0.0, 1.0), coefficients, columns(:3), columns(4:))
      call sinter_download(columns(5), last)
      call check_close(last, a(:, 5) + (1.0_dp, 1.0_dp)*matmul(a(:, :3), dots(:, 2)), "block_caxpy")
      call release([columns, coefficients])
   end subroutine complex_blocks

   subroutine a_graph_loops()
      type(sinter_tensor) :: squares, trips
      type(sinter_graph) :: graph
      real(dp) :: on_host, copy(n)
      integer(int64) :: count, expected

      call sinter_tensor_create(ctx, sum(u**2), squares)
      call sinter_tensor_create(ctx, 0_int64, trips)
      call sinter_graph_begin(ctx)
      call sinter_loop_begin(ctx, squares, 1.0e-3_dp, 100, trips)
      call sinter_scale(0.5, x)
      call sinter_sqnorm(x, squares)
      call sinter_loop_end(ctx)
      call sinter_sqnorm(x, on_host, stat, errmsg)
      call check_refused("a graph is being recorded")
      call sinter_download(x, copy(n:1:-1), stat, errmsg)
      call check_refused("a graph is being recorded")
      call sinter_graph_end(ctx, graph)
      call check_equal(elements(x), u, "recording runs nothing")

      call sinter_graph_launch(graph)
      call sinter_synchronize(ctx)
      expected = 0
      do while (sum(u**2) > 1.0e-3_dp)
         u = u/2
         expected = expected + 1
      end do
      call sinter_download(trips, count)
      call check(count == expected, "the count of trips")
      call check_equal(elements(x), u, "the loop's result")
      call release([squares, trips])
      call sinter_free(graph)
      call sinter_free(graph)
   end subroutine a_graph_loops

end program test_reductions
