extern sinter_context *ctx;
extern sinter_tensor *basis, slots, p, q, r, w, x;
extern double *h;
extern int k;
