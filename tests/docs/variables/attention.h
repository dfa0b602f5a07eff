extern sinter_context *ctx;
extern sinter_tensor q, k, v, y, is_token;
