extern sinter_context *ctx;
extern sinter_tensor q, r;
extern double alpha;
