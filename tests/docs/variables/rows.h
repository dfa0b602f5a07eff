extern sinter_context *ctx;
extern sinter_tensor scores, x, y, weight, bias;
