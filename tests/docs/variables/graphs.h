extern sinter_context *ctx;
extern sinter_graph *graph;
extern sinter_csr *a;
extern sinter_solver *solver;
extern sinter_tensor p, q, r, x;
extern sinter_scalar alpha, beta, one, small;
extern double *rr, *next_rr, *pq;
extern int64_t iterations;
