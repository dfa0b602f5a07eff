extern sinter_context *ctx;
extern sinter_csr *matrix;
extern sinter_tensor b, x;
extern const double *new_values;
extern sinter_solver_setup setup;
extern sinter_solver *solver;
extern sinter_solve_report report;
