extern sinter_context *ctx;
extern sinter_tensor a, b, c, bias;
extern float sa, sb, sc;
