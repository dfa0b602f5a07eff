extern sinter_context *ctx;
extern sinter_tensor image;
