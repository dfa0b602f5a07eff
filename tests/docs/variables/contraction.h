extern sinter_context *ctx;
extern sinter_tensor queries, keys, scores, a, b, c;
extern sinter_scalar alpha, beta;
extern sinter_contraction *plan;
