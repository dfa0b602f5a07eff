extern sinter_context *ctx;
