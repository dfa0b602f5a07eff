extern sinter_context *ctx;
extern double *x, *A, *B, *C, alpha, beta;
extern int m, n, k, incx, lda, ldb, ldc;
