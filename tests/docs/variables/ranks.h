extern int argc;
extern char **argv;
extern sinter_tensor b, x, y;
extern sinter_solver *solver;
extern sinter_solve_report report;
