extern sinter_context *ctx;
extern sinter_tensor a, b, c, bias;
extern double a_scale, b_scale, c_scale;
