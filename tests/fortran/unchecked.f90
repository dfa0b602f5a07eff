!> A solve that cannot converge, and no `stat`. check_unchecked.sh runs it.
program unchecked
   use, intrinsic :: iso_fortran_env, only: real64
   use sinter, only: sinter_solve
   implicit none

   real(real64) :: x(2)

   call sinter_solve([1, 3, 5], [1, 2, 1, 2], real([1, 1, 1, 1], real64), real([1, 2], real64), x, &
                     device="cpu")
   print "(a)", "the program went on"
end program unchecked
