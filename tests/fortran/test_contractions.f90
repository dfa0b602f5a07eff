!> Contraction, einsum and their plans, against matmul.
program test_contractions
   use checks
   use sinter
   implicit none

   real(dp) :: a(3, 4), b(4, 5), c(5, 2)
   type(sinter_tensor) :: ta, tb, tc, ab, abc

   call begin_tests()
   a = reshape(random_reals(size(a)), shape(a))
   b = reshape(random_reals(size(b)), shape(b))
   c = reshape(random_reals(size(c)), shape(c))
   call sinter_tensor_create(ctx, a, ta)
   call sinter_tensor_create(ctx, b, tb)
   call sinter_tensor_create(ctx, c, tc)
   call sinter_tensor_alloc(ctx, SINTER_F64, [3, 5], ab)
   call sinter_tensor_alloc(ctx, SINTER_F64, [3, 2], abc)
   call pairs()
   call a_conjugated_batch()
   call networks()
   call plans()
   call release([ta, tb, tc, ab, abc])
   call end_tests()

contains

   subroutine pairs()
      character(len=20) :: padded

      padded = "ik,kj->ij"
      call sinter_contract(padded, ta, tb, ab)
      call check_close(elements(ab), [matmul(a, b)], "matmul")
      call sinter_contract("ik,kj", ta, tb, ab, alpha=2, beta=0.5)
      call check_close(elements(ab), [2.5_dp*matmul(a, b)], "alpha and beta")
      call sinter_contract("ik,kj->ij", ta, tc, abc, stat=stat, errmsg=errmsg)
      call check_refused("a is [3, 4] and b is [5, 2]")
   end subroutine pairs

   subroutine a_conjugated_batch()
      complex(dp) :: p(4, 3, 2), q(4, 5, 2), r(3, 5, 2)
      type(sinter_tensor) :: tp, tq, tr
      integer :: i

      p = reshape(random_complexes(size(p)), shape(p))
      q = reshape(random_complexes(size(q)), shape(q))
      call sinter_tensor_create(ctx, p, tp)
      call sinter_tensor_create(ctx, q, tq)
      call sinter_tensor_alloc(ctx, SINTER_C128, shape(r), tr)
      call sinter_contract("ki...*,kj...->ij...", tp, tq, tr)
      call sinter_download(tr, r)
      do i = 1, 2
         call check_close([r(:, :, i)], [matmul(transpose(conjg(p(:, :, i))), q(:, :, i))], &
                          "a batch")
      end do
      call release([tp, tq, tr])
   end subroutine a_conjugated_batch

   subroutine networks()
      type(sinter_tensor) :: turned

      call sinter_einsum("ij,jk,kl->il", [ta, tb, tc], abc)
      call check_close(elements(abc), [matmul(a, matmul(b, c))], "a chain")
      call sinter_tensor_alloc(ctx, SINTER_F64, [4, 3], turned)
      call sinter_einsum("ij->ji", [ta], turned, alpha=-1)
      call check_close(elements(turned), [-transpose(a)], "a transpose")
      call sinter_free(turned)
   end subroutine networks

   subroutine plans()
      type(sinter_contraction) :: pair
      type(sinter_einsum_plan) :: chain

      call sinter_contraction_create("ik,kj->ij", ta, tb, ab, pair, workspace_limit=0, &
                                     kernel=SINTER_KERNEL_TILED)
      call sinter_contraction_tune(pair, ta, tb, ab)
      call sinter_contraction_run(pair, ta, tb, ab, beta=2)
      call check_close(elements(ab), [3*matmul(a, b)], "a tuned plan")

      call sinter_einsum_create("ij,jk,kl->il", [ta, tb, tc], abc, chain, workspace_limit=0, &
                                stat=stat, errmsg=errmsg)
      call check_refused("workspace")
      call sinter_einsum_create("ij,jk,kl->il", [ta, tb, tc], abc, chain, &
                                order=reshape([2, 3, 1, 4], [2, 2]))
      call sinter_einsum_run(chain, [ta, tb, tc], abc, alpha=4)
      call check_close(elements(abc), [4*matmul(a, matmul(b, c))], "an order that counts from 1")
      call sinter_einsum_run(chain, [ta, tb], abc, stat=stat, errmsg=errmsg)
      call check_refused("inputs has the shape (2), but must have (3)")
      call sinter_free(pair)
      call sinter_free(chain)
   end subroutine plans

end program test_contractions
