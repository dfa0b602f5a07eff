!> Sinter for Fortran: all that a program uses. docs/fortran.md describes it.
! allow(use-all, missing-accessibility-statement)
module sinter
   use sinter_blocks
   use sinter_constants
   use sinter_contexts
   use sinter_contractions
   use sinter_graphs
   use sinter_locations
   use sinter_matrices
   use sinter_matrix_market
   use sinter_operator_c128
   use sinter_operator_c64
   use sinter_operator_f32
   use sinter_operator_f64
   use sinter_operators, only: sinter_operator
   use sinter_plans
   use sinter_preconditioners
   use sinter_products
   use sinter_reducers
   use sinter_reports
   use sinter_scalars
   use sinter_single_solve
   use sinter_solvers
   use sinter_solving
   use sinter_tensors
   use sinter_transfers
   use sinter_vector_calls
   implicit none
   ! These modules share the following only among themselves.
   private :: aim_at_element, convert_hierarchy, convert_report, converted_factors, has_operators, &
              network, take_coefficients, take_network, take_pair, take_reduced, take_scalar, &
              take_source
end module sinter
