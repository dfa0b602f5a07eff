extern sinter_context *ctx;
extern sinter_tensor a, b, c, output;
extern sinter_scalar alpha, beta;
