extern sinter_context *ctx;
extern sinter_tensor image;
extern sinter_tensor table, tokens, embedded;
