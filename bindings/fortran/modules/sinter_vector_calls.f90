!> Every function of update.h and reduce.h, generated from its declaration there.
module sinter_vector_calls
   use, intrinsic :: iso_c_binding, only: c_loc
   use, intrinsic :: iso_fortran_env, only: int64, real64
   ! allow(use-all)
   use sinter_c
   use sinter_invocation, only: invocation
   use sinter_layout, only: sinter_tensor
   use sinter_scalars, only: take_scalar
   implicit none
   private

   include "vector_calls_generics.inc"

contains

   include "vector_calls_procedures.inc"

end module sinter_vector_calls
